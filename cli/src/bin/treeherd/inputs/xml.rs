//! The flags that say what XML files may not say themselves.

use treeherd_compiler::{Compiler, XmlVersion};

#[derive(clap::Args)]
pub struct XmlArguments {
    /// The version of XML files without BTCPP_format [default: told from what they hold]
    #[arg(long, value_name = "VERSION")]
    xml_version: Option<Version>,
    /// Where an XML <include> with this ros_pkg looks; may be repeated
    #[arg(long, value_name = "NAME=FOLDER", value_parser = package)]
    ros_package: Vec<(String, String)>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Version {
    #[value(name = "3")]
    Three,
    #[value(name = "4")]
    Four,
}

fn package(text: &str) -> Result<(String, String), &'static str> {
    let parts =
        text.split_once('=').filter(|(name, folder)| !name.is_empty() && !folder.is_empty());
    let (name, folder) = parts.ok_or("write the package's name, `=` and its folder")?;
    Ok((name.to_owned(), folder.to_owned()))
}

impl XmlArguments {
    /// A compiler with these flags, for a program in which `tree` is to be run.
    pub fn compiler(&self, tree: Option<&str>) -> Compiler {
        let compiler = match self.xml_version {
            Some(Version::Three) => Compiler::new().xml_version(XmlVersion::V3),
            Some(Version::Four) => Compiler::new().xml_version(XmlVersion::V4),
            None => Compiler::new(),
        };
        let compiler = tree.into_iter().fold(compiler, Compiler::xml_root);
        self.ros_package.iter().fold(compiler, |it, (name, folder)| it.ros_package(name, folder))
    }
}
