//! How large files may be, and how many.

use treeherd_compiler::{Compiler, compile_text};
use treeherd_vm::format::limits::*;

use super::{accepts, holds, refuses};
use crate::shapes::{each, json, xml_children, xml_with};
use crate::support::{compile_files, only_error};

/// `text` and a comment, which are `size` bytes together.
fn padded(text: &str, size: usize) -> String {
    let (open, close) = if text.starts_with('<') { ("<!--", "-->") } else { ("//", "\n") };
    [text, open, &" ".repeat(size - text.len() - open.len() - close.len()), close].concat()
}

#[test]
fn the_size_of_a_file() {
    let json = json("", r#"{"id":0,"type":"Go"}"#);
    for (name, text) in
        [("a.bt", "tree T { success }"), ("a.json", &json), ("a.xml", &xml_with("<Go/>", ""))]
    {
        accepts(&compile_text(name, &padded(text, FILE_BYTES)));
        let past = compile_text(name, &padded(text, FILE_BYTES + 1));
        assert_eq!(
            only_error(&past),
            format!("cannot read `{name}`: it is too large: the limit is 16 MiB")
        );
    }
}

#[test]
fn the_size_of_all_files() {
    let compile = |total: usize| {
        let main = r#"import "b.bt" import "c.bt" tree T { success }"#.to_owned();
        let rest = total - main.len() - FILE_BYTES;
        compile_files(
            Compiler::new(),
            &[("a.bt", main), ("b.bt", padded("", FILE_BYTES)), ("c.bt", padded("", rest))],
        )
    };
    accepts(&compile(SOURCE_BYTES));
    refuses(&compile(SOURCE_BYTES + 1), SOURCE_BYTES);
}

/// A file of each format that imports `NEXT`.
const IMPORTS: [(&str, &str); 3] = [
    ("bt", r#"import "NEXT""#),
    ("json", r#"{ "imports": ["NEXT"] }"#),
    ("xml", "<root><include path='NEXT'/></root>"),
];

#[test]
fn the_number_of_files() {
    for (extension, import) in IMPORTS {
        let chain = |count: usize| {
            Compiler::new().compile(&[format!("1.{extension}")], &mut |path: &str| {
                let at: usize = path.split('.').next().unwrap().parse().unwrap();
                let next = format!("{}.{}", at + 1, if at + 1 < count { extension } else { "bt" });
                let text = if at < count {
                    import.replace("NEXT", &next)
                } else {
                    "tree T { success }".to_owned()
                };
                Ok(text.into_bytes())
            })
        };
        accepts(&chain(FILES));
        refuses(&chain(FILES + 1), FILES);
    }
    let given = |count| {
        let paths = Vec::from_iter((0..count).map(|at| format!("T{at}")));
        Compiler::new()
            .compile(&paths, &mut |path: &str| Ok(format!("tree {path} {{ success }}").into()))
    };
    accepts(&given(FILES));
    refuses(&given(FILES + 1), FILES);
}

#[test]
fn a_cycle_of_imports_is_named_in_each_format() {
    for (extension, import) in IMPORTS {
        let [a, b] = ["a", "b"].map(|stem| format!("{stem}.{extension}"));
        let files = [(&*a, import.replace("NEXT", &b)), (&*b, import.replace("NEXT", &a))];
        let rendered = compile_files(Compiler::new(), &files).render(false);
        assert!(rendered.contains(&format!("makes a cycle: {a} -> {b} -> {a}")), "{rendered}");
    }
}

#[test]
fn values_in_json() {
    holds("a.json", JSON_VALUES, |count| {
        // The file, its name, its two lists, and a node with two members are seven.
        let allowed = r#""unused","#.repeat(count - 7);
        format!(r#"{{"name":"T","allow":[{allowed}],"nodes":[{{"id":0,"type":"success"}}]}}"#)
    });
}

// An element beside the trees is an editor's, and is only read.

#[test]
fn elements_in_xml() {
    holds("a.xml", XML_ELEMENTS, |count| xml_with("<AlwaysSuccess/>", &"<e/>".repeat(count - 3)));
}

#[test]
fn elements_in_xml_after_inlining() {
    holds("a.xml", XML_NODES, |count| {
        // With its use, `Block` is 1,024 elements.
        let leaves = |count| "<AlwaysSuccess/>".repeat(count);
        let body = "<SubTree ID='Block'/>".repeat((count - 1) / 1024) + &leaves((count - 1) % 1024);
        let block = format!(
            "<BehaviorTree ID='Block'><Sequence>{}</Sequence></BehaviorTree></root>",
            leaves(1022)
        );
        xml_children("Sequence", &body).replace("</root>", &block)
    });
}

#[test]
fn attributes_in_xml() {
    let element = |count| format!("<e {}/>", each(count, "a#='' "));
    holds("a.xml", ELEMENT_ATTRIBUTES, |count| xml_with("<AlwaysSuccess/>", &element(count)));
    holds("a.xml", XML_ATTRIBUTES, |count| {
        // The root and the tree have three.
        xml_with(
            "<AlwaysSuccess/>",
            &(element(8).repeat((count - 3) / 8) + &element((count - 3) % 8)),
        )
    });
}
