use std::process::Command;
use std::{env, thread};

#[path = "../../examples/missed_call.rs"]
mod missed_call;

#[test]
fn a_hundred_missed_calls_print_one_warning_that_names_the_child() {
    // A process of its own, so that all it prints is the example's.
    const IS_EXAMPLE: &str = "BECALM_TEST_EXAMPLE";
    if env::var_os(IS_EXAMPLE).is_some() {
        return missed_call::main().unwrap();
    }
    let mut example = Command::new(env::current_exe().unwrap());
    let output =
        example.args([thread::current().name().unwrap(), "--exact"]).env(IS_EXAMPLE, "").output().unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && printed.lines().count() == 1 && printed.contains("King_Mesh"),
        "{printed}"
    );
}
