//! The ports of Nav2's nodes, whose meaning depends on its release.

use treeherd_vm::Type;
use treeherd_vm::format::Binary;

use super::{Ports, Value};
use crate::diagnostic::{Code, Lint, Stop};
use crate::front::xml::Nav2Version;
use crate::front::xml::expanded::{DEFAULT_RETRIES, Port};
use crate::model::{Expr, Literal};

impl Ports<'_, '_, '_> {
    /// Whether a `RoundRobin` goes on from its last child to its first. Before Nav2 1.5 it always
    /// does, and has no such port.
    pub fn wraps(&mut self, port: &str) -> Result<bool, Stop> {
        let file = self.node.file;
        if self.filled(port).is_some() {
            return self.fixed_flag(port, false);
        }
        if let Some(release) = file.nav2 {
            return Ok(release < Nav2Version::Lyrical);
        }
        // Nav2 has written `BTCPP_format` in its trees since 1.3, so a file with no trace of
        // version 4 is most likely older.
        let wraps = file.is_version_assumed;
        let how = match wraps {
            true => "wraps around, as it does before Nav2 1.5",
            false => "fails after its last child, as it does from Nav2 1.5",
        };
        let message = format!("nothing tells the release of Nav2, so this {how}");
        self.translator
            .output
            .report
            .warn(Lint::UnknownVersion, file.allowed, self.node.id.span, message)
            .help(
                "give `--nav2-version`, such as `humble`, `jazzy` or `lyrical`; \
             or write `wrap_around=\"true\"` or `\"false\"`",
            )
            .offer(
                format!("Write `wrap_around=\"{wraps}\"`"),
                [self.node.tag.set("wrap_around", &wraps.to_string())],
            )
            .offer(
                format!("Write `wrap_around=\"{}\"`", !wraps),
                [self.node.tag.set("wrap_around", &(!wraps).to_string())],
            );
        Ok(wraps)
    }

    pub fn retries(&mut self, port: &str) -> Result<Port<i32>, Stop> {
        self.refuse_key_read_on_load(port)?;
        self.unsigned(port, Some(DEFAULT_RETRIES))
    }

    /// The time between two beats of a rate.
    pub fn period(&mut self, port: &str, default: f64) -> Result<Expr, Stop> {
        self.refuse_key_read_on_load(port)?;
        let span = self.node.id.span;
        let rate = match self.filled(port) {
            Some(binding) => match self.translator.argument(binding, Type::Double)? {
                Value { literal: Some(Literal::Real(_, ..=0.0)), .. } => {
                    return Err(self.refuse(Code::OutOfRange, binding, "must be more than 0"));
                }
                rate => rate,
            },
            None => Value::real(default, span),
        };
        let seconds = Value::real(1.0, rate.span()).arithmetic(Binary::Divide, rate);
        self.translator.counted(seconds.cast(Type::Duration))
    }

    /// Up to Iron, a node reads its ports as the tree is loaded, before anything in it has run.
    fn refuse_key_read_on_load(&mut self, port: &str) -> Result<(), Stop> {
        let is_old = self.node.file.nav2.is_some_and(|release| release <= Nav2Version::Iron);
        let Some(key) = self.filled(port).filter(|it| is_old && self.literal(it).is_none()) else {
            return Ok(());
        };
        let message = format!("before Nav2 1.3, `{port}` is read once, as the tree is loaded");
        let help = "give it a literal or a `const`; to read the key while the tree runs, \
                    give `--nav2-version jazzy` or a later one";
        Err(self
            .translator
            .output
            .report
            .error(Code::NotConstant, key.span, message)
            .help(help)
            .stop())
    }
}
