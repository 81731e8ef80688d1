//! Expressions, by precedence climbing over the grammar's flat list. None means not understood.

use super::grammar::{Children, Pair, Rule, match_whole};
use super::text::unquote_hollerith;
use crate::fortran::symbol::Type;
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
    Primary,
}

pub fn binary_operator(text: &str) -> Option<BinaryOperator> {
    use BinaryOperator::*;
    Some(match text {
        "+" => Add,
        "-" => Subtract,
        "*" => Multiply,
        "/" => Divide,
        "**" => Power,
        "//" => Concatenate,
        "==" | ".eq." => Equal,
        "/=" | ".ne." => NotEqual,
        "<" | ".lt." => Less,
        "<=" | ".le." => LessEqual,
        ">" | ".gt." => Greater,
        ">=" | ".ge." => GreaterEqual,
        ".and." => And,
        ".or." => Or,
        ".eqv." => Eqv,
        ".neqv." | ".xor." => Neqv,
        _ => return None,
    })
}

/// The generic name under which an intrinsic operator is extended.
pub fn generic_name(operator: BinaryOperator) -> &'static str {
    use BinaryOperator::*;
    match operator {
        Add => "operator+",
        Subtract => "operator-",
        Multiply => "operator*",
        Divide => "operator/",
        Power => "operator**",
        Concatenate => "operator//",
        Equal => "operator==",
        NotEqual => "operator/=",
        Less => "operator<",
        LessEqual => "operator<=",
        Greater => "operator>",
        GreaterEqual => "operator>=",
        And => "operator.and.",
        Or => "operator.or.",
        Eqv => "operator.eqv.",
        Neqv => "operator.neqv.",
    }
}

/// The level of an operator, and the loosest one that its right operand may hold.
fn levels(operator: Option<BinaryOperator>) -> (Level, Level) {
    use BinaryOperator::*;
    match operator {
        None => (Level::DefinedBinary, Level::Equivalence),
        Some(Eqv | Neqv) => (Level::Equivalence, Level::Or),
        Some(Or) => (Level::Or, Level::And),
        Some(And) => (Level::And, Level::Not),
        Some(Concatenate) => (Level::Concatenation, Level::Sum),
        Some(Add | Subtract) => (Level::Sum, Level::Product),
        Some(Multiply | Divide) => (Level::Product, Level::Power),
        Some(Power) => (Level::Power, Level::Power),
        Some(_) => (Level::Relation, Level::Concatenation),
    }
}

pub fn expression(pair: Pair) -> Option<Expr> {
    climb(&mut Children::of(pair), Level::DefinedBinary)
}

fn climb(tokens: &mut Children, loosest: Level) -> Option<Expr> {
    let mut left = operand(tokens, loosest)?;
    while let Some(token) = tokens.peek() {
        let text = token.as_str();
        let operator = binary_operator(text);
        let (level, right_level) = levels(operator);
        if level < loosest {
            break;
        }
        tokens.next();
        let right = climb(tokens, right_level)?;
        left = match operator {
            Some(operator) => Expr::Binary(operator, Box::new(left), Box::new(right)),
            None => Expr::DefinedOperation(format!("operator{text}"), vec![left, right]),
        };
    }
    Some(left)
}

fn operand(tokens: &mut Children, loosest: Level) -> Option<Expr> {
    let token = tokens.next()?;
    if token.as_rule() != Rule::prefix {
        return primary(token);
    }
    let (operator, level) = match token.as_str() {
        "-" => (UnaryOperator::Neg, Level::Product),
        "+" => (UnaryOperator::Pos, Level::Product),
        ".not." => (UnaryOperator::Not, Level::Not),
        text => {
            let operand = operand(tokens, Level::Primary)?;
            return Some(Expr::DefinedOperation(format!("operator{text}"), vec![operand]));
        }
    };
    // As in gfortran, `a ** -b * c` is `(a ** (-b)) * c`.
    let level = if level < loosest { loosest } else { level };
    Some(Expr::Unary(operator, Box::new(climb(tokens, level)?)))
}

pub fn primary(pair: Pair) -> Option<Expr> {
    let text = pair.as_str();
    let literal = |data_type| Some(Expr::Literal(data_type, text.to_owned(), None));
    match pair.as_rule() {
        Rule::reference => reference(pair),
        Rule::number => {
            let value = text.split('_').next()?;
            match text.parse() {
                Ok(integer) => Some(Expr::Integer(integer)),
                Err(_) if value.bytes().all(|byte| byte.is_ascii_digit()) => literal(Type::Integer(None)),
                Err(_) => literal(Type::Real(None)),
            }
        }
        Rule::logical => literal(Type::Logical(None)),
        Rule::boz => literal(Type::Typeless),
        Rule::hollerith => Some(Expr::Literal(Type::Typeless, unquote_hollerith(text), None)),
        Rule::text => {
            let mut parts = Children::of(pair);
            let constant = Expr::Literal(Type::Character(None), parts.text(Rule::character)?, None);
            match parts.next() {
                Some(range) => substring(constant, arguments(range)?),
                None => Some(constant),
            }
        }
        Rule::builtin => {
            let mut parts = Children::of(pair);
            // What `%ref` passes may be changed, which no node for a value could say.
            let name = parts.name().filter(|name| name == "val" || name == "loc")?;
            Some(Expr::Intrinsic(format!("%{name}"), arguments(parts.next()?)?))
        }
        Rule::group => group(Children::of(pair)),
        Rule::constructor => {
            let mut parts = Children::of(pair);
            let type_text = optional_type_text(&mut parts)?;
            Some(Expr::Array(type_text, parts.each(Rule::expression, expression)?))
        }
        _ => None,
    }
}

/// The type before `::` in a constructor or an ALLOCATE.
pub fn optional_type_text(parts: &mut Children) -> Option<Option<String>> {
    parts.text(Rule::type_text).map_or(Some(None), |text| type_parameters(&text).is_some().then_some(Some(text)))
}

/// The name in such a type, and what follows it in parentheses.
pub fn type_parameters(text: &str) -> Option<(&str, Vec<Expr>)> {
    let Some(open) = text.find('(') else { return Some((text, Vec::new())) };
    Some((text[..open].trim_end_matches('*'), arguments(match_whole(Rule::arguments, &text[open..])?)?))
}

pub fn reference(pair: Pair) -> Option<Expr> {
    let mut parts = Children::of(pair);
    let mut result: Option<Expr> = None;
    while let Some(name) = parts.name() {
        let list = match parts.accept(Rule::arguments) {
            Some(list) => Some(arguments(list)?),
            None => None,
        };
        let mut part = match (result, list) {
            (None, None) => Expr::Var(name),
            (None, Some(list)) => Expr::Element(name, list),
            (Some(base), Some(list)) if list.is_empty() => Expr::BoundFunction(name, Box::new(base), list),
            (Some(base), list) => Expr::Component(Box::new(base), name, list.unwrap_or_default()),
        };
        if let Some(cosubscripts) = parts.accept(Rule::coshape) {
            part = Expr::Coindexed(Box::new(part), arguments(cosubscripts)?);
        }
        if let Some(range) = parts.accept(Rule::arguments) {
            part = substring(part, arguments(range)?)?;
        }
        result = Some(part);
    }
    result.filter(|_| parts.next().is_none())
}

fn substring(base: Expr, list: Vec<Expr>) -> Option<Expr> {
    match <[Expr; 1]>::try_from(list) {
        Ok([Expr::Range(first, last, None)]) => Some(Expr::Substring(Box::new(base), first, last)),
        _ => None,
    }
}

fn group(mut parts: Children) -> Option<Expr> {
    let mut items = parts.each(Rule::expression, expression)?;
    if let Some(index) = parts.text(Rule::keyword) {
        let control = control(index, &mut parts)?;
        return parts.next().is_none().then(|| Expr::ImpliedDo(Box::new(control), items));
    }
    let last = Box::new(items.pop()?);
    match items.pop() {
        None => Some(Expr::Paren(last)),
        Some(first) => items.is_empty().then(|| Expr::Complex(Box::new(first), last)),
    }
}

/// Reads the two or three expressions after `index =`.
pub fn control(index: String, parts: &mut Children) -> Option<Control> {
    let first = expression(parts.accept(Rule::expression)?)?;
    let last = expression(parts.accept(Rule::expression)?)?;
    let step = optional_expression(parts)?.unwrap_or(Expr::Integer(1));
    Some(Control { index: Expr::Var(index), first, last, step, index_type: None })
}

pub fn optional_expression(parts: &mut Children) -> Option<Option<Expr>> {
    match parts.accept(Rule::expression) {
        Some(pair) => expression(pair).map(Some),
        None => Some(None),
    }
}

pub fn arguments(pair: Pair) -> Option<Vec<Expr>> {
    pair.into_inner().map(argument).collect()
}

pub fn optional_arguments(parts: &mut Children) -> Option<Option<Vec<Expr>>> {
    match parts.accept(Rule::arguments) {
        Some(pair) => arguments(pair).map(Some),
        None => Some(None),
    }
}

pub fn argument(pair: Pair) -> Option<Expr> {
    let mut keyword = None;
    let mut fields = [None, None, None];
    let mut colons = 0;
    for part in pair.into_inner() {
        match part.as_rule() {
            Rule::keyword => keyword = Some(part.as_str().to_owned()),
            Rule::colon => colons += 1,
            Rule::expression => fields[colons] = Some(expression(part)?),
            Rule::jump => fields[colons] = Some(Expr::Jump(part.as_str()[1..].parse().ok()?)),
            _ => fields[colons] = Some(Expr::Text(part.as_str().to_owned())),
        }
    }
    let [first, last, step] = fields;
    let value = match colons {
        0 => first?,
        _ => Expr::Range(first.map(Box::new), last.map(Box::new), step.map(Box::new)),
    };
    Some(match keyword {
        Some(keyword) => Expr::Keyword(keyword, Box::new(value)),
        None => value,
    })
}
