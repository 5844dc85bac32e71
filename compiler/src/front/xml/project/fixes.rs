//! Fixes that add to what a file says of itself and of its nodes.

use super::{Category, File};
use crate::diagnostic::{Change, Entry};
use crate::front::xml::document::Tag;

const MODELS: &str = "TreeNodesModel";

impl File {
    /// Offers to declare the node `id` as each thing that its use `tag` can be.
    pub fn offer_models<'e>(&self, entry: Entry<'e>, tag: &Tag, id: &str) -> Entry<'e> {
        let categories: &[&str] = match tag.children.len() {
            _ if Category::of(&tag.name.text).is_some() => &[&tag.name.text],
            0 => &["Action", "Condition"],
            1 => &["Decorator", "Control"],
            _ => &["Control"],
        };
        let id = id.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
        categories.iter().fold(entry, |entry, category| {
            let model = format!("<{category} ID=\"{id}\"/>");
            let change = match self.root.children_called(MODELS).last() {
                Some(models) => Change::AddElement(models.name.span, model),
                None => Change::AddElement(
                    self.root.name.span,
                    format!("<{MODELS}>\n\t{model}\n</{MODELS}>"),
                ),
            };
            entry.offer(format!("Declare it in a `{MODELS}`, as `{category}`"), [change])
        })
    }

    /// Offers to say in `<root>` that the file is of one version or the other.
    pub fn offer_versions<'e>(&self, entry: Entry<'e>) -> Entry<'e> {
        ["4", "3"].iter().fold(entry, |entry, version| {
            let title = format!("Write `BTCPP_format=\"{version}\"`");
            entry.offer(title, [self.root.set("BTCPP_format", version)])
        })
    }
}
