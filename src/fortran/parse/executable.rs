//! Executable statements, one at a time. None means not understood.

use super::declaration::inner_type;
use super::expression::{
    argument, arguments, control, expression, optional_arguments, optional_expression, optional_type_text, reference,
};
use super::grammar::{Children, Pair, Rule, match_whole};
use super::statement::{self, Middle, Parsed};
use super::syntax::Guard;
use super::text;
use crate::fortran::tree::{Control, Expr, Id, Label, Name, Statement, StatementKind as Kind};

pub fn assignment(statement: &str) -> Option<Kind> {
    let mut parts = Children::of(match_whole(Rule::assignment, statement)?);
    let target = reference(parts.next()?)?;
    let node = if parts.accept(Rule::arrow).is_some() { Kind::Point } else { Kind::Assign };
    Some(node(target, expression(parts.next()?)?))
}

/// IF, WHERE and FORALL, whose `head` is matched only up to its closing parenthesis.
pub fn controlled(head: Pair, name: Option<Name>) -> Option<Parsed> {
    let offset = head.as_str().len();
    let rest = &head.get_input()[offset..];
    let rule = head.as_rule();
    let inner = head.into_inner().next()?;
    let (node, opens) = match rule {
        Rule::if_head if rest.starts_with(|first: char| first.is_ascii_digit()) => {
            let targets = labels(match_whole(Rule::labels, rest)?).filter(|labels| labels.len() == 3)?;
            return Some(Parsed::Simple(Kind::ArithmeticIf(expression(inner)?, targets)));
        }
        Rule::if_head => (Kind::If(name, expression(inner)?, Vec::new(), Vec::new()), rest == "then"),
        Rule::where_head => (Kind::Where(name, expression(inner)?, Vec::new(), Vec::new()), rest.is_empty()),
        _ => {
            let (controls, mask) = concurrent_header(inner)?;
            (Kind::Forall(name, controls, mask, Vec::new()), rest.is_empty())
        }
    };
    if opens {
        return Some(Parsed::Open(node, None));
    }
    if rule != Rule::if_head {
        return Some(Parsed::OneLine(node, offset, assignment(rest)?));
    }
    Some(Parsed::OneLine(node, offset, action(rest)?))
}

fn action(statement: &str) -> Option<Kind> {
    // Only an arithmetic IF may follow a logical one. Refusing early bounds the recursion.
    let (name, _) = text::construct_name(statement);
    let head = statement.trim_end_matches(|last: char| last.is_ascii_digit() || last == ',');
    let logical_if = head.starts_with("if(") && !text::is_one_group(&head[2..]);
    if name.is_some() || logical_if && !text::is_assignment(statement) {
        return None;
    }
    match statement::parse(statement, None) {
        Parsed::Simple(kind) => Some(kind),
        // The one-line WHERE or FORALL under an IF gets its ids from `blocks`.
        Parsed::OneLine(mut outer, _, inner) => {
            let node = Statement { id: Id(0), kind: inner };
            super::blocks::first_block(&mut outer)?.push(node);
            Some(outer)
        }
        _ => None,
    }
}

pub fn read(pair: Pair, name: Option<Name>) -> Option<Parsed> {
    let rule = pair.as_rule();
    let whole = pair.as_str();
    let mut parts = Children::of(pair);
    let open = |kind| Some(Parsed::Open(kind, None));
    let middle = |middle| Some(Parsed::Middle(middle));
    match rule {
        Rule::do_head => do_head(parts, name),
        Rule::else_if => middle(Middle::ElseIf(expression(parts.next()?)?)),
        Rule::else_where => middle(Middle::ElseWhere(optional_expression(&mut parts)?)),
        Rule::else_plain => middle(Middle::Else),
        Rule::select_case => open(Kind::Select(name, selector(parts.next()?)?, Vec::new())),
        Rule::select_type => open(Kind::SelectType(name, selector(parts.next()?)?, Vec::new())),
        Rule::select_rank => open(Kind::SelectRank(name, selector(parts.next()?)?, Vec::new())),
        Rule::case => middle(Middle::Case(optional_arguments(&mut parts)?.unwrap_or_default(), None)),
        Rule::type_guard | Rule::rank_guard => middle(guard(whole, parts)?),
        Rule::associate => open(Kind::Associate(name, parts.each(Rule::association, selector)?, Vec::new())),
        Rule::block => open(Kind::Block(name, Vec::new(), Vec::new())),
        Rule::image_control => image_control(parts, name).map(Parsed::Simple),
        _ => simple(rule, parts).map(Parsed::Simple),
    }
}

fn simple(rule: Rule, mut parts: Children) -> Option<Kind> {
    Some(match rule {
        Rule::call => match reference(parts.next()?)? {
            Expr::Var(name) => Kind::Call(name, Vec::new()),
            Expr::Element(name, list) => Kind::Call(name, list),
            Expr::Component(object, name, list) | Expr::BoundFunction(name, object, list) => {
                Kind::BoundCall(name, *object, list)
            }
            _ => return None,
        },
        Rule::go_to => go_to(parts)?,
        Rule::assign_label => {
            let label = label(parts.next()?)?;
            Kind::AssignLabel(Expr::Var(parts.name()?), label)
        }
        Rule::exit => Kind::Exit(parts.name()),
        Rule::cycle => Kind::Cycle(parts.name()),
        Rule::return_statement => Kind::Return(optional_expression(&mut parts)?),
        Rule::continue_statement => Kind::Continue,
        Rule::stop => {
            let verb = parts.next()?.as_str().replace("error", "error-");
            Kind::Stop(verb, optional_expression(&mut parts)?, parts.each(Rule::argument, argument)?)
        }
        Rule::print => io("print", parts)?,
        Rule::io => io(parts.next()?.as_str(), parts)?,
        Rule::allocation => allocation(parts)?,
        _ => return None,
    })
}

fn image_control(mut parts: Children, name: Option<Name>) -> Option<Kind> {
    let written = parts.next()?.as_str();
    let first_word =
        ["sync", "event", "fail", "end", "form", "change"].into_iter().find(|word| written.starts_with(word));
    let verb = first_word.map_or(written.to_owned(), |word| format!("{word}-{}", &written[word.len()..]));
    let mut arguments = optional_arguments(&mut parts)?.unwrap_or_default();
    let construct = match (verb.as_str(), name, parts.name()) {
        ("critical" | "change-team", name, None) | ("end-critical" | "end-team", None, name) => name,
        (_, None, None) => None,
        _ => return None,
    };
    arguments.extend(construct.map(|name| keyword("construct", Expr::Text(name))));
    Some(Kind::ImageControl(verb, arguments))
}

fn label(pair: Pair) -> Option<Label> {
    pair.as_str().parse().ok()
}

fn labels(pair: Pair) -> Option<Vec<Label>> {
    pair.into_inner().map(label).collect()
}

fn keyword(name: &str, value: Expr) -> Expr {
    Expr::Keyword(name.to_owned(), Box::new(value))
}

fn go_to(mut parts: Children) -> Option<Kind> {
    let first = parts.next()?;
    Some(match first.as_rule() {
        Rule::label => Kind::Goto(label(first)?),
        Rule::labels => Kind::ComputedGoto(expression(parts.next()?)?, labels(first)?),
        _ => {
            let targets = parts.next().map_or(Some(Vec::new()), labels)?;
            Kind::AssignedGoto(Expr::Var(first.as_str().to_owned()), targets)
        }
    })
}

fn do_head(mut parts: Children, name: Option<Name>) -> Option<Parsed> {
    let terminal = match parts.accept(Rule::label) {
        Some(pair) => Some(label(pair)?),
        None => None,
    };
    let kind = if let Some(counted) = parts.accept(Rule::counted) {
        let mut parts = Children::of(counted);
        Kind::Do(name, control(parts.name()?, &mut parts)?, Vec::new())
    } else if let Some(concurrent) = parts.accept(Rule::concurrent) {
        let mut parts = Children::of(concurrent);
        let (controls, mask) = concurrent_header(parts.next()?)?;
        let locality = parts.map(locality).collect::<Option<Vec<_>>>()?.concat();
        Kind::DoConcurrent(name, controls, mask, locality, Vec::new())
    } else {
        Kind::While(name, optional_expression(&mut parts)?, Vec::new())
    };
    Some(Parsed::Open(kind, terminal))
}

fn concurrent_header(list: Pair) -> Option<(Vec<Control>, Option<Expr>)> {
    let mut parts = Children::of(list);
    let index_type = optional_type_text(&mut parts)?;
    let mut items = parts.each(Rule::argument, argument)?;
    let mask = items.pop_if(|last| !matches!(last, Expr::Keyword(..)));
    let controls = items.into_iter().map(|item| {
        let Expr::Keyword(index, range) = item else { return None };
        let Expr::Range(Some(first), Some(last), step) = *range else { return None };
        let step = step.map_or(Expr::Integer(1), |step| *step);
        Some(Control { index: Expr::Var(index), first: *first, last: *last, step, index_type: index_type.clone() })
    });
    Some((controls.collect::<Option<_>>()?, mask))
}

fn locality(pair: Pair) -> Option<Vec<Expr>> {
    let mut parts = Children::of(pair);
    if let Some(operator) = parts.text(Rule::reducer) {
        let word = format!("reduce:{operator}");
        return Some(parts.names().into_iter().map(|name| keyword(&word, Expr::Var(name))).collect());
    }
    let word = parts.name()?;
    let names = arguments(parts.accept(Rule::arguments)?)?;
    match word.as_str() {
        "default" => Some(vec![keyword("default", Expr::Text("none".to_owned()))]),
        "local" | "local_init" | "shared" => Some(names.into_iter().map(|name| keyword(&word, name)).collect()),
        _ => None,
    }
}

fn selector(pair: Pair) -> Option<Expr> {
    if pair.as_rule() == Rule::expression {
        return expression(pair);
    }
    let mut parts = Children::of(pair);
    Some(keyword(&parts.name()?, expression(parts.next()?)?))
}

fn guard(whole: &str, mut parts: Children) -> Option<Middle> {
    let (text, guard) = if let Some(pair) = parts.accept(Rule::inner_type) {
        let polymorphic = whole.starts_with("class");
        let word = if polymorphic { "class" } else { "type" };
        (format!("{word} is ({})", pair.as_str()), Guard::Type(inner_type(pair, polymorphic)?))
    } else if let Some(pair) = parts.accept(Rule::arguments) {
        (format!("rank {}", pair.as_str()), Guard::Rank(arguments(pair)?.pop()?))
    } else {
        return Some(Middle::Case(Vec::new(), None));
    };
    Some(Middle::Case(vec![Expr::Text(text)], Some(guard)))
}

fn io(verb: &str, mut parts: Children) -> Option<Kind> {
    let first = parts.next()?;
    let specifiers = match (first.as_rule(), verb) {
        (Rule::arguments, _) => arguments(first)?,
        (_, "print") => vec![keyword("fmt", argument(first)?)],
        (_, "read") => vec![Expr::Text("*".to_owned()), argument(first)?],
        _ => vec![argument(first)?],
    };
    let specifiers = specifiers.into_iter().enumerate().map(|(position, specifier)| {
        let (name, value) = match specifier {
            Expr::Keyword(name, value) => (name, *value),
            value => ((*["unit", "fmt"].get(position)?).to_owned(), value),
        };
        let value = match (name.as_str(), value) {
            ("err" | "end" | "eor", Expr::Integer(label)) => Expr::Jump(label.try_into().ok()?),
            ("err" | "end" | "eor", _) => return None,
            ("fmt", Expr::Integer(label)) => Expr::Text(label.to_string()),
            (_, value) => value,
        };
        Some(keyword(&name, value))
    });
    let specifiers = specifiers.collect::<Option<_>>()?;
    Some(Kind::Io(verb.to_owned(), specifiers, parts.each(Rule::expression, expression)?))
}

fn allocation(mut parts: Children) -> Option<Kind> {
    let verb = parts.text(Rule::allocation_verb)?;
    let mut options = Vec::from_iter(optional_type_text(&mut parts)?.map(|text| keyword("type", Expr::Text(text))));
    let items = parts.each(Rule::argument, argument)?;
    let (keywords, objects): (Vec<_>, _) = items.into_iter().partition(|item| matches!(item, Expr::Keyword(..)));
    options.extend(keywords);
    Some(Kind::Allocation(verb, options, objects))
}

/// The labels that a statement may jump to.
pub fn jumps(kind: &Kind) -> Vec<Label> {
    match kind {
        Kind::Goto(label) => vec![*label],
        Kind::ComputedGoto(_, labels) | Kind::AssignedGoto(_, labels) | Kind::ArithmeticIf(_, labels) => labels.clone(),
        Kind::Call(_, list) | Kind::BoundCall(_, _, list) | Kind::Io(_, list, _) => {
            let values = list.iter().map(|item| if let Expr::Keyword(_, value) = item { value } else { item });
            values.filter_map(|value| if let Expr::Jump(label) = value { Some(*label) } else { None }).collect()
        }
        _ => Vec::new(),
    }
}
