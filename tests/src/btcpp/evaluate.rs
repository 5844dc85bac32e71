//! The meaning of scripts.

use super::blackboard::{Blackboards, Board};
use super::script::{Assignment, Binary, Comparison, Expr, Prefix};
use super::value::{TOLERANCE, Type, Value};
use super::{Result, Thrown};

impl Blackboards {
    pub fn run(&mut self, board: Board, script: &[Expr]) -> Result<Value> {
        let empty = Err(Thrown("an empty script"));
        script.iter().try_fold(empty, |_, expr| self.evaluate(board, expr).map(Ok))?
    }

    fn evaluate(&mut self, board: Board, expr: &Expr) -> Result<Value> {
        match expr {
            Expr::Integer(number) => Ok(Value::Integer(*number)),
            Expr::Real(number) => Ok(Value::Real(*number)),
            Expr::Text(text) => Ok(Value::Text(text.clone())),
            Expr::Name(name) => self.read(&self.find(board, name)),
            Expr::Prefix(prefix, operand) => {
                let number = self.evaluate(board, operand)?.number()?;
                Ok(match prefix {
                    Prefix::Negate => Value::Real(-number),
                    Prefix::Complement => Value::Real(!Value::Real(number.trunc()).whole()? as f64),
                    Prefix::Not => (number == 0.0).into(),
                })
            }
            Expr::Binary(left, operator, right) => {
                compute(&self.evaluate(board, left)?, *operator, &self.evaluate(board, right)?)
            }
            Expr::Chain(first, links) => {
                let mut left = self.evaluate(board, first)?;
                for (comparison, right) in links {
                    let right = self.evaluate(board, right)?;
                    if !compare(&left, *comparison, &right)? {
                        return Ok(false.into());
                    }
                    left = right;
                }
                Ok(true.into())
            }
            Expr::Choice(parts) => {
                let [test, then, otherwise] = &**parts;
                let holds = self.evaluate(board, test)?.convert(Type::Real)?.number()? != 0.0;
                self.evaluate(board, if holds { then } else { otherwise })
            }
            Expr::Assign(name, assignment, right) => {
                let place = self.find(board, name);
                if let Assignment::Create = assignment {
                    self.create(&place, None);
                }
                let mut value = self.evaluate(board, right)?;
                if let Assignment::Compute(operator) = *assignment {
                    value = compute(&self.read(&place)?, operator, &value)?;
                }
                self.assign(&place, value)
            }
        }
    }
}

fn compute(left: &Value, operator: Binary, right: &Value) -> Result<Value> {
    let texts = [left, right].into_iter().filter(|it| matches!(it, Value::Text(_))).count();
    let joined = || Ok(Value::Text(left.text() + &right.text()));
    Ok(Value::Real(match operator {
        Binary::Add if texts == 2 => return joined(),
        Binary::Join if texts > 0 => return joined(),
        Binary::Join => return Err(Thrown("two numbers are joined")),
        Binary::Or => (left.truth()? | right.truth()?).into(),
        Binary::And => (left.truth()? & right.truth()?).into(),
        Binary::BitOr => (left.whole()? | right.whole()?) as f64,
        Binary::BitXor => (left.whole()? ^ right.whole()?) as f64,
        Binary::BitAnd => (left.whole()? & right.whole()?) as f64,
        Binary::Add => left.number()? + right.number()?,
        Binary::Subtract => left.number()? - right.number()?,
        Binary::Multiply => left.number()? * right.number()?,
        Binary::Divide => left.number()? / right.number()?,
    }))
}

pub fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<bool> {
    let (left, right) = match (left, right) {
        (Value::Text(left), Value::Text(right)) => (f64::from(left.cmp(right) as i8), 0.0),
        _ => (left.convert(Type::Real)?.number()?, right.convert(Type::Real)?.number()?),
    };
    Ok(match comparison {
        Comparison::Equal => (left - right).abs() <= TOLERANCE,
        Comparison::Unequal => (left - right).abs() > TOLERANCE,
        Comparison::Less => left < right,
        Comparison::Greater => left > right,
        Comparison::AtMost => left <= right,
        Comparison::AtLeast => left >= right,
    })
}
