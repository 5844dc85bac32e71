//! Source of any size, for the tests of limits and for `benches/cost.rs`.

pub mod growing;
pub mod oversized;

/// `item` for each number below `count`, with that number for `#` and the next for `^`.
pub fn each(count: usize, item: &str) -> String {
    let one = |at: usize| item.replace('#', &at.to_string()).replace('^', &(at + 1).to_string());
    (0..count).map(one).collect()
}

pub fn nest(depth: usize, open: &str, inside: &str, close: &str) -> String {
    open.repeat(depth) + inside + &close.repeat(depth)
}

/// A `.bt` file whose tree has this body, and can use the key `n` and the action `Go(x)`.
pub fn bt(body: &str) -> String {
    format!("blackboard {{ n: int }} action Go(x: int = 0) tree Main {{ {body} }}\n")
}

/// The same in JSON, with `more` members.
pub fn json(more: &str, nodes: &str) -> String {
    format!(
        r#"{{ "name": "Main", "shared": [{{ "name": "n", "type": "int" }}], {more}
        "actions": [{{ "name": "Go", "parameters": [{{ "name": "x", "type": "int", "value": 0 }}] }}],
        "nodes": [{nodes}] }}"#
    )
}

/// JSON nodes: one of type `parent`, with `count` children that each have these `members`.
pub fn json_children(parent: &str, count: usize, members: &str) -> String {
    let children = each(count, &format!(r#"{{"id":#,{members}}},"#));
    format!(r#"{{"id":"top","type":"{parent}","children":[{}]}},{children}"#, each(count, "#,"))
}

/// An XML file whose main tree has this body, with `more` after that tree.
pub fn xml_with(body: &str, more: &str) -> String {
    format!(
        "<root BTCPP_format='4' main_tree_to_execute='Main'>\
         <BehaviorTree ID='Main'>{body}</BehaviorTree>{more}</root>"
    )
}

pub fn xml(body: &str) -> String {
    xml_with(body, "")
}

/// An XML file whose tree is one `parent` around `children`.
pub fn xml_children(parent: &str, children: &str) -> String {
    xml(&format!("<{parent}>{children}</{parent}>"))
}

pub fn script(code: &str) -> String {
    xml(&format!("<Script code=\"{code}\"/>"))
}
