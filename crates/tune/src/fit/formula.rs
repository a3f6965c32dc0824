//! A function of `x` as its author writes it, such as `max(x, 0)^2 / 256`, and its derivative.

use std::str::FromStr;

const MAX_BYTES: usize = 200;

/// A formula must have a value and a slope at each whole `x` up to this size.
const CHECKED: i32 = 10_000;

/// Keeps a logistic curve finite far from its middle.
const MAX_EXPONENT: f64 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Formula {
    X,
    Number(f64),
    Exp(Box<Self>),
    Abs(Box<Self>),
    Power(Box<Self>, f64),
    Binary(Operator, Box<[Self; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

impl Operator {
    fn of(self, left: Formula, right: Formula) -> Formula {
        Formula::Binary(self, Box::new([left, right]))
    }
}

impl Formula {
    /// The value and the slope at `x`, by forward-mode differentiation.
    pub(crate) fn at(&self, x: f64) -> (f64, f64) {
        match self {
            Self::X => (x, 1.0),
            Self::Number(number) => (*number, 0.0),
            Self::Exp(inner) => {
                let (u, du) = inner.at(x);
                let value = u.min(MAX_EXPONENT).exp();
                (value, value * du)
            }
            Self::Abs(inner) => {
                let (u, du) = inner.at(x);
                (u.abs(), u.signum() * du)
            }
            Self::Power(base, power) => {
                let (u, du) = base.at(x);
                let lower = if *power == 2.0 { u } else { u.powf(power - 1.0) };
                (lower * u, power * lower * du)
            }
            Self::Binary(operator, sides) => {
                let ((u, du), (v, dv)) = (sides[0].at(x), sides[1].at(x));
                match operator {
                    Operator::Add => (u + v, du + dv),
                    Operator::Subtract => (u - v, du - dv),
                    Operator::Multiply => (u * v, du * v + u * dv),
                    Operator::Divide => (u / v, (du - u / v * dv) / v),
                    Operator::Min if u < v => (u, du),
                    Operator::Max if u > v => (u, du),
                    Operator::Min | Operator::Max => (v, dv),
                }
            }
        }
    }
}

impl FromStr for Formula {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            return Err(format!("a formula has at most {MAX_BYTES} characters"));
        }
        let mut parser = Parser(text);
        let formula = parser.sum()?;
        if !parser.0.trim().is_empty() {
            return Err(parser.expected("`+`, `-`, `*`, `/` or `^`"));
        }
        let is_undefined = |x: &i32| {
            let (value, slope) = formula.at(f64::from(*x));
            !(value + slope).is_finite()
        };
        match (0..=CHECKED).flat_map(|x| [x, -x]).find(is_undefined) {
            Some(x) => Err(format!("the formula has no value or no slope at x = {x}")),
            None => Ok(formula),
        }
    }
}

/// Recursive descent over the text that is left.
struct Parser<'a>(&'a str);

impl Parser<'_> {
    fn take(&mut self, word: &str) -> bool {
        self.0.trim_start().strip_prefix(word).inspect(|rest| self.0 = rest).is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.0.trim() {
            "" => format!("expected {what} at the formula's end"),
            rest => format!("expected {what} before `{rest}`"),
        }
    }

    /// A sum, and the mark that ends it.
    fn up_to(&mut self, mark: &str) -> Result<Formula, String> {
        let sum = self.sum()?;
        if self.take(mark) { Ok(sum) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn chain(
        &mut self,
        operators: [(&str, Operator); 2],
        operand: fn(&mut Self) -> Result<Formula, String>,
    ) -> Result<Formula, String> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.into_iter().find(|(sign, _)| self.take(sign)) {
            left = operator.of(left, operand(self)?);
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Formula, String> {
        self.chain([("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Formula, String> {
        self.chain([("*", Operator::Multiply), ("/", Operator::Divide)], Self::power)
    }

    fn power(&mut self) -> Result<Formula, String> {
        if self.take("-") {
            return Ok(Operator::Subtract.of(Formula::Number(0.0), self.power()?));
        }
        let base = self.atom()?;
        if !self.take("^") {
            return Ok(base);
        }
        let power = self.number().ok_or_else(|| self.expected("a number"))?;
        Ok(Formula::Power(Box::new(base), power))
    }

    fn atom(&mut self) -> Result<Formula, String> {
        Ok(if self.take("min(") {
            Operator::Min.of(self.up_to(",")?, self.up_to(")")?)
        } else if self.take("max(") {
            Operator::Max.of(self.up_to(",")?, self.up_to(")")?)
        } else if self.take("abs(") {
            Formula::Abs(Box::new(self.up_to(")")?))
        } else if self.take("exp(") {
            Formula::Exp(Box::new(self.up_to(")")?))
        } else if self.take("(") {
            self.up_to(")")?
        } else if self.take("x") {
            Formula::X
        } else {
            let number = self.number();
            Formula::Number(
                number.ok_or_else(|| self.expected("x, a number, min, max, abs or exp"))?,
            )
        })
    }

    fn number(&mut self) -> Option<f64> {
        let text = self.0.trim_start();
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        text[..text.len() - rest.len()].parse().ok().inspect(|_| self.0 = rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_follow_arithmetic_and_slopes_follow_values() {
        type Oracle = fn(f64) -> f64;
        let cases: [(_, Oracle); 5] = [
            ("max(x, 0)*x/256", |x| x.max(0.0) * x / 256.0),
            ("-x^2 / 720 - 2 - x", |x| -x * x / 720.0 - 2.0 - x),
            ("min(max(x,0)^1.5, 500)", |x| x.max(0.0).powf(1.5).min(500.0)),
            (" 300 / (1 + exp(-(x - 50) / 20)) ", |x| 300.0 / (1.0 + (2.5 - x / 20.0).exp())),
            ("x * abs(x) / 8 / 2", |x| x * x.abs() / 16.0),
        ];
        for (text, function) in cases {
            for x in [-40.0, 3.5, 55.0, 200.0] {
                let (value, slope) = text.parse::<Formula>().unwrap().at(x);
                let secant = (function(x + 1e-4) - function(x - 1e-4)) / 2e-4;
                assert!((value - function(x)).abs() < 1e-9, "{text} at {x}");
                assert!((slope - secant).abs() < 1e-6, "{text} at {x}");
            }
        }
    }

    #[test]
    fn a_bad_formula_says_where() {
        for (text, message) in [
            ("max(x 0)", "expected `,` before `0)`"),
            ("2x", "before `x`"),
            ("x *", "at the formula's end"),
            ("sqrt(x)", "min, max, abs or exp before `sqrt(x)`"),
            ("1 / (x - 7)", "at x = 7"),
            ("x^1.5", "at x = -1"),
            (&"(".repeat(9_999), "at most 200"),
        ] {
            let error = text.parse::<Formula>().unwrap_err();
            assert!(error.contains(message), "{error}");
        }
    }
}
