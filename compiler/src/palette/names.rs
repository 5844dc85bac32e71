//! The names that are legal here, and not in BehaviorTree.CPP.

use crate::diagnostic::{Code, Report};
use crate::front::xml;
use crate::model::Name;

pub fn check_node(name: &Name, report: &mut Report) {
    if xml::is_tag(&name.text) {
        refuse("node", name, "its XML has a tag of that name", report);
    } else if xml::is_built_in(&name.text) {
        refuse("node", name, "it has a built-in node of that name", report);
    }
}

pub fn check_port(name: &Name, report: &mut Report) {
    if ["name", "ID"].contains(&name.text.as_str()) {
        refuse("port", name, "every node has an attribute of that name", report);
    } else if !name.text.starts_with(|c: char| c.is_ascii_alphabetic()) {
        refuse("port", name, "a port's name must start with an ASCII letter", report);
    }
}

fn refuse(what: &str, name: &Name, why: &str, report: &mut Report) {
    let message = format!("BehaviorTree.CPP allows no {what} called `{}`: {why}", name.text);
    report.error(Code::Refused, name.span, message).help("rename it, so that Groot can show it");
}
