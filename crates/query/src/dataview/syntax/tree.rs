//! What a query says. Chains are flat, so the tree is only as deep as the text's brackets.

use std::sync::Arc;

use crate::dataview::link::PackedLink;
use crate::dataview::time::{DateLiteral, Duration};

#[derive(Debug)]
pub struct Statement {
    pub header: Header,
    pub source: Source,
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
pub enum Header {
    Table(Ids, Vec<Column>),
    List(Ids, Option<Column>),
    Task,
    Calendar(Column),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ids {
    Shown,
    Hidden,
}

#[derive(Debug)]
pub struct Column {
    pub name: Arc<str>,
    pub expr: Expr,
}

#[derive(Debug)]
pub enum Source {
    /// A folder or a file.
    Path(String),
    Tag(String),
    LinksTo(String),
    LinkedFrom(String),
    Csv(String),
    Not(Box<Source>),
    Chain(Box<Source>, Vec<(SourceOperator, Source)>),
}

#[derive(Clone, Copy, Debug)]
pub enum SourceOperator {
    And,
    Or,
}

#[derive(Debug)]
pub enum Clause {
    Where(Expr),
    Sort(Vec<SortKey>),
    Limit(Expr),
    Flatten(Column),
    GroupBy(Column),
}

#[derive(Debug)]
pub struct SortKey {
    pub expr: Expr,
    pub direction: Direction,
}

#[derive(Clone, Copy, Debug)]
pub enum Direction {
    Ascending,
    Descending,
}

#[derive(Debug)]
pub enum Expr {
    Literal(Literal),
    Variable(Arc<str>),
    List(Vec<Expr>),
    Object(Vec<(Arc<str>, Expr)>),
    Lambda(Arc<Lambda>),
    Not(Box<Expr>),
    /// A call of a built-in function.
    Call(Arc<str>, Vec<Expr>),
    Postfix(Box<Expr>, Vec<Postfix>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
}

#[derive(Debug)]
pub enum Literal {
    Null,
    Boolean(bool),
    Number(f64),
    Text(Arc<str>),
    Link(Arc<PackedLink>),
    Date(DateLiteral),
    Duration(Arc<Duration>),
}

#[derive(Debug)]
pub struct Lambda {
    pub parameters: Vec<Arc<str>>,
    pub body: Expr,
}

#[derive(Debug)]
pub enum Postfix {
    /// `.name`
    Member(Arc<str>),
    /// `[index]`
    Index(Expr),
    /// `(arguments)`, after something that gives a lambda.
    Apply(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Remainder => "%",
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Equal => "=",
            Operator::NotEqual => "!=",
            Operator::Less => "<",
            Operator::LessOrEqual => "<=",
            Operator::Greater => ">",
            Operator::GreaterOrEqual => ">=",
            Operator::And => "&",
            Operator::Or => "|",
        }
    }
}
