use crate::{Name, Span, TypeRef};

#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub ty: TypeRef,
    /// The arguments in order, without their names, and with arrays flattened.
    pub values: Box<[(AnnotationValue, Span)]>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AnnotationValue {
    Text(Name),
    /// A constant, an enum entry or a class literal, as written: `Level.HIDDEN`, `AppScope` for `AppScope::class`.
    Path(Box<[Name]>),
    Other,
}
