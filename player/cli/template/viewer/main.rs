fn main() -> becalm::prelude::Result<()> {
    becalm::viewer::main()
}
