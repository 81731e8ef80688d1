//! Expressions, with the parentheses that their shape needs under the standard's precedence.

use super::line::TokenClass;
use super::writer::Writer;
use crate::fortran::tree::{BinaryOperator, Control, Expr, UnaryOperator};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    DefinedBinary,
    Equivalence,
    Or,
    And,
    Not,
    Relation,
    Concatenation,
    Sum,
    Product,
    Power,
    DefinedUnary,
    Primary,
}

/// An operator's level, and the loosest levels that its left and right operands may have.
fn binary_levels(spelling: &str) -> [Level; 3] {
    use Level::*;
    match spelling {
        "**" => [Power, DefinedUnary, Power],
        "*" | "/" => [Product, Product, Power],
        "+" | "-" => [Sum, Sum, Product],
        "//" => [Concatenation, Concatenation, Sum],
        ".and." => [And, And, Not],
        ".or." => [Or, Or, And],
        ".eqv." | ".neqv." => [Equivalence, Equivalence, Or],
        _ if dotted_relation(spelling).is_some() => [Relation, Concatenation, Concatenation],
        _ => [DefinedBinary, DefinedBinary, Equivalence],
    }
}

/// A prefix operator's level, and the loosest level that its operand may have.
fn unary_levels(spelling: &str) -> [Level; 2] {
    match spelling {
        "+" | "-" => [Level::Sum, Level::Product],
        ".not." => [Level::Not, Level::Relation],
        _ => [Level::DefinedUnary, Level::Primary],
    }
}

fn dotted_relation(spelling: &str) -> Option<&'static str> {
    Some(match spelling {
        "==" => ".eq.",
        "/=" => ".ne.",
        "<" => ".lt.",
        "<=" => ".le.",
        ">" => ".gt.",
        ">=" => ".ge.",
        _ => return None,
    })
}

fn binary_spelling(operator: BinaryOperator) -> &'static str {
    use BinaryOperator::*;
    match operator {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Power => "**",
        Concatenate => "//",
        Equal => "==",
        NotEqual => "/=",
        Less => "<",
        LessEqual => "<=",
        Greater => ">",
        GreaterEqual => ">=",
        And => ".and.",
        Or => ".or.",
        Eqv => ".eqv.",
        Neqv => ".neqv.",
    }
}

enum Operation<'a> {
    Unary(&'a str, &'a Expr),
    Binary(&'a str, &'a Expr, &'a Expr),
}

fn operation(expression: &Expr) -> Option<Operation<'_>> {
    Some(match expression {
        Expr::Unary(UnaryOperator::Neg, operand) => Operation::Unary("-", operand),
        Expr::Unary(UnaryOperator::Pos, operand) => Operation::Unary("+", operand),
        Expr::Unary(UnaryOperator::Not, operand) => Operation::Unary(".not.", operand),
        Expr::Binary(operator, left, right) => Operation::Binary(binary_spelling(*operator), left, right),
        Expr::DefinedOperation(symbol, operands) => {
            let symbol = symbol.split('@').next()?;
            match (symbol.strip_prefix("operator")?, operands.as_slice()) {
                (spelling, [operand]) => Operation::Unary(spelling, operand),
                (spelling, [left, right]) => Operation::Binary(spelling, left, right),
                _ => return None,
            }
        }
        _ => return None,
    })
}

fn level(expression: &Expr) -> Level {
    match (operation(expression), expression) {
        (Some(Operation::Unary(spelling, _)), _) => unary_levels(spelling)[0],
        (Some(Operation::Binary(spelling, ..)), _) => binary_levels(spelling)[0],
        (_, Expr::Integer(..0)) => Level::Sum,
        (_, Expr::Literal(_, text, _)) if text.starts_with(['-', '+']) => Level::Sum,
        _ => Level::Primary,
    }
}

impl Writer<'_> {
    pub fn expression(&mut self, expression: &Expr) -> &mut Self {
        if let Some(known) = self.abbreviations.iter().find(|known| known.expression == *expression) {
            return self.token(known.class.clone(), &known.spelling);
        }
        match operation(expression) {
            Some(Operation::Unary(spelling, operand)) => {
                self.keyword(spelling);
                if spelling.starts_with('.') {
                    self.blank();
                }
                self.operand(operand, unary_levels(spelling)[1])
            }
            Some(Operation::Binary(spelling, left, right)) => {
                let [level, left_level, right_level] = binary_levels(spelling);
                self.operand(left, left_level).infix(spelling, level).operand(right, right_level)
            }
            None => self.primary(expression),
        }
    }

    fn operand(&mut self, operand: &Expr, loosest: Level) -> &mut Self {
        if level(operand) < loosest { self.parenthesized(operand) } else { self.expression(operand) }
    }

    fn infix(&mut self, spelling: &str, level: Level) -> &mut Self {
        if level > Level::Sum || level == Level::Sum && self.in_subscript {
            return self.mark(spelling);
        }
        let dotted = dotted_relation(spelling).filter(|_| self.habits.dotted_relations);
        self.blank().keyword(dotted.unwrap_or(spelling)).blank()
    }

    fn primary(&mut self, expression: &Expr) -> &mut Self {
        match expression {
            Expr::Integer(value) => self.integer(*value),
            Expr::Literal(_, text, _) | Expr::Text(text) => self.text(text),
            Expr::Var(name) | Expr::Namelist(name, _) => self.name(name),
            Expr::Element(name, subscripts) => self.name(name).subscripts(subscripts),
            Expr::Component(base, name, subscripts) => {
                self.expression(base).mark("%").name(name);
                if subscripts.is_empty() { self } else { self.subscripts(subscripts) }
            }
            Expr::Coindexed(base, cosubscripts) => self.expression(base).open("[").list(cosubscripts).close("]"),
            Expr::Substring(base, first, last) => {
                self.expression(base).subscripts(&[Expr::Range(first.clone(), last.clone(), None)])
            }
            Expr::Range(first, last, step) => {
                self.optional(first.as_deref()).mark(":").optional(last.as_deref());
                match step {
                    Some(step) => self.mark(":").expression(step),
                    None => self,
                }
            }
            Expr::Function(name, arguments)
            | Expr::Intrinsic(name, arguments)
            | Expr::StatementFunction(name, arguments)
            | Expr::Structure(name, arguments)
            | Expr::TypeSpec(name, arguments)
            | Expr::DefinedOperation(name, arguments) => self.name(name).arguments(arguments),
            Expr::BoundFunction(binding, object, arguments) => {
                self.expression(object).mark("%").name(binding).arguments(arguments)
            }
            Expr::Array(type_text, items) => {
                self.open("[");
                if let Some(type_text) = type_text {
                    self.text(type_text).spaced_mark("::");
                }
                match items.split_first() {
                    Some((spec @ Expr::TypeSpec(..), items)) => self.expression(spec).spaced_mark("::").list(items),
                    _ => self.list(items),
                }
                .close("]")
            }
            Expr::ImpliedDo(control, items) => self.open("(").list(items).comma().control(control).close(")"),
            Expr::Complex(real, imaginary) => self.open("(").expression(real).comma().expression(imaginary).close(")"),
            Expr::Paren(inner) => self.parenthesized(inner),
            Expr::Keyword(name, value) => self.name(name).mark("=").expression(value),
            Expr::Jump(label) => self.mark(&format!("*{label}")),
            Expr::Unary(..) | Expr::Binary(..) => self.expression(expression),
        }
    }

    /// The least value of a kind has no literal, and a value past the default kind needs its own.
    fn integer(&mut self, value: i64) -> &mut Self {
        if value == i64::MIN || value == i64::from(i32::MIN) {
            return self.integer(value + 1).mark("-").number(1);
        }
        let kind = if i32::try_from(value).is_ok() { "" } else { "_8" };
        self.token(TokenClass::Verbatim, &format!("{value}{kind}"))
    }

    pub(super) fn optional(&mut self, expression: Option<&Expr>) -> &mut Self {
        match expression {
            Some(expression) => self.expression(expression),
            None => self,
        }
    }

    pub(super) fn parenthesized(&mut self, inner: &Expr) -> &mut Self {
        self.open("(").expression(inner).close(")")
    }

    pub(super) fn list(&mut self, items: &[Expr]) -> &mut Self {
        self.separated(items, |writer, item| _ = writer.expression(item))
    }

    pub(super) fn arguments(&mut self, arguments: &[Expr]) -> &mut Self {
        self.open("(").list(arguments).close(")")
    }

    pub(super) fn subscripts(&mut self, subscripts: &[Expr]) -> &mut Self {
        let outer = std::mem::replace(&mut self.in_subscript, true);
        self.arguments(subscripts).in_subscript = outer;
        self
    }

    pub(super) fn control(&mut self, control: &Control) -> &mut Self {
        self.expression(&control.index).spaced_mark("=");
        self.expression(&control.first).comma().expression(&control.last);
        if control.step == Expr::Integer(1) { self } else { self.comma().expression(&control.step) }
    }
}
