//! Elements as they are written.

use std::fmt;

#[derive(Clone)]
pub struct Xml {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Xml>,
}

impl Xml {
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.into(), attributes: Vec::new(), children: Vec::new() }
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.attributes.push((name.into(), value.into()));
        self
    }

    pub fn around(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// What it is a use or a definition of.
    pub fn id(&self) -> &str {
        let id = self.attributes.iter().find(|(name, _)| name == "ID");
        id.map_or(&self.tag, |(_, id)| id)
    }

    /// Whether it or an element inside it has this [`id`](Self::id).
    pub fn mentions(&self, id: &str) -> bool {
        self.id() == id || self.children.iter().any(|child| child.mentions(id))
    }
}

/// The width is the indentation.
impl fmt::Display for Xml {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tag, depth) = (&self.tag, f.width().unwrap_or(0));
        write!(f, "{:depth$}<{tag}", "")?;
        for (name, value) in &self.attributes {
            write!(f, " {name}=\"{}\"", value.replace('&', "&amp;").replace('<', "&lt;"))?;
        }
        if self.children.is_empty() {
            return writeln!(f, "/>");
        }
        writeln!(f, ">")?;
        self.children.iter().try_for_each(|child| write!(f, "{child:0$}", depth + 2))?;
        writeln!(f, "{:depth$}</{tag}>", "")
    }
}
