use serde::{Deserialize, Serialize};

use crate::Name;

/// A type as written in source, or as recorded in a class file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TypeRef {
    pub kind: TypeRefKind,
    pub nullability: Nullability,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum TypeRefKind {
    /// A dotted name to look up in scope. Class files use it for type parameters only.
    Named {
        path: Box<[Name]>,
        arguments: Box<[TypeArgument]>,
    },
    /// A class whose identity is known: from a class file, or a Java primitive or array as its Kotlin counterpart.
    Class {
        name: ClassName,
        arguments: Box<[TypeArgument]>,
    },
    Function(Box<FunctionTypeRef>),
    /// `*`, `?`, `dynamic`, or a type that could not be read.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Nullability {
    #[default]
    NotNull,
    Nullable,
    /// A Java type, which serves as either.
    Platform,
}

/// `kotlin.collections` and `Map.Entry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassName {
    pub package: Name,
    pub path: Name,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeArgument {
    pub variance: Variance,
    pub ty: TypeRef,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Variance {
    #[default]
    Invariant,
    In,
    Out,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FunctionTypeRef {
    pub is_suspend: bool,
    /// Annotated `@Composable`.
    pub is_composable: bool,
    pub contexts: Box<[TypeRef]>,
    pub receiver: Option<TypeRef>,
    pub parameters: Box<[TypeRef]>,
    pub result: TypeRef,
}

impl TypeRef {
    /// A class with no type arguments that is not nullable, such as `kotlin.Unit`.
    pub fn class(package: &str, path: &str) -> Self {
        let name = ClassName { package: package.into(), path: path.into() };
        Self { kind: TypeRefKind::Class { name, arguments: Box::default() }, nullability: Nullability::NotNull }
    }
}
