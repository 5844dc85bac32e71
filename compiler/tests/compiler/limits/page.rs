//! `docs/limits.md` gives each limit as it is.

use treeherd_vm::format::limits::*;

const PAGE: &str = include_str!("../../../../docs/limits.md");
const SOURCE: &str = include_str!("../../../../vm/src/format/limits.rs");

/// How each row begins, and its limit.
const ROWS: &[(&str, usize)] = &[
    ("Nodes in one tree", NODES),
    ("Nodes in all trees", PROGRAM_NODES),
    ("Depth of nodes", DEPTH),
    ("Values and operations in all expressions", OPERATIONS),
    ("Keys", DECLARATIONS),
    ("Items in one list", LIST_ITEMS),
    ("Items in all list", ALL_LIST_ITEMS),
    ("Rounds of `for`", FOR_ROUNDS),
    ("Parameters", PARAMETERS),
    ("Declared names", NAMES),
    ("Bytes in a name", NAME_BYTES),
    ("Names, text", TEXT_BYTES),
    ("A source file", FILE_BYTES),
    ("All source files", SOURCE_BYTES),
    ("Source files", FILES),
    ("Nesting", NESTING),
    ("Errors", DIAGNOSTICS),
    ("Values in one JSON file", JSON_VALUES),
    ("XML elements", XML_ELEMENTS),
    ("Nodes of XML", XML_NODES),
    ("XML attributes", XML_ATTRIBUTES),
    ("Attributes of one", ELEMENT_ATTRIBUTES),
    ("Ports", XML_OPERATIONS),
    ("Blocks of", HANDLERS),
    ("Agents", AGENTS),
    ("Nodes in all of its trees", NODES),
    ("Groups", GROUPS),
    ("Strings", STRINGS),
    ("Waiting events", WAITING_EVENTS as usize),
    ("Days", FRAME_DAYS),
    ("Rounds", ROUNDS as usize),
    ("Parts of a recording", RECORDING_PARTS),
    ("The trace", TRACE_BYTES),
    ("Programs", SCENARIO_RELOADS),
    ("Breakpoints", BREAKPOINTS),
    ("Hits", LISTED_HITS),
    ("Bytes in a test", TEST_BYTES),
    ("Values and operators in a test", TEST_OPERATIONS),
];

/// The number in a cell such as `4,096` or `16 MiB`.
fn number(cell: &str) -> Option<usize> {
    let (digits, unit) = cell.strip_suffix(" MiB").map_or((cell, 1), |digits| (digits, 1 << 20));
    Some(digits.replace(',', "").parse::<usize>().ok()? * unit)
}

#[test]
fn each_limit_has_its_row() {
    let rows = PAGE.split("\n## Cost").next().unwrap().lines().filter_map(|line| {
        let mut cells = line.strip_prefix("| ")?.split('|').map(str::trim);
        Some((cells.next()?, number(cells.next()?)?))
    });
    let rows: Vec<_> = rows.collect();
    for (&(what, written), &(start, limit)) in rows.iter().zip(ROWS) {
        assert!(what.starts_with(start), "expected `{start}`, but found `{what}`");
        assert_eq!(written, limit, "{what}");
    }
    // `NODES` limits both a tree and a crowd's trees together.
    assert_eq!([rows.len(), SOURCE.matches("\npub const ").count() + 1], [ROWS.len(); 2]);
}
