//! Declarations that make no graph.

/// Why the declared nodes cannot be put in order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GraphError {
    /// A node reads or edits a name that no node writes.
    #[error("the node `{node}` reads `{name}`, which no node writes; the outputs are: {}", .written.join(", "))]
    NobodyWrites {
        /// The reader.
        node: String,
        /// What it asked for.
        name: &'static str,
        /// What it could have asked for.
        written: Vec<&'static str>,
    },
    /// Two nodes write one name.
    #[error(
        "the nodes `{first}` and `{second}` both write `{name}`; rename one output, or have one node edit it"
    )]
    TwoWriters {
        /// The output.
        name: &'static str,
        /// The earlier node.
        first: String,
        /// The later node.
        second: String,
    },
    /// Nodes wait for one another.
    #[error("nodes wait for one another in a cycle: {}; drop one of these reads", .path.join(" reads from "))]
    Cycle {
        /// Each node reads from the next. The first is also the last.
        path: Vec<String>,
    },
}
