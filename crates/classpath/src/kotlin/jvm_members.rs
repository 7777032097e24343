//! Finds the JVM method behind a declaration in metadata, because that is where its annotations are.

use rustc_hash::FxHashMap;
use suspendlint_declarations::{Callable, CallableKind, Modifiers, TypeRef, TypeRefKind};

use super::names::Names;
use super::proto::JvmSignature;
use crate::annotations::annotate;
use crate::jvm::{Attributes, Member};

/// The annotated methods of a class file, by name and descriptor.
pub(super) struct JvmMembers<'a>(FxHashMap<(&'a str, &'a str), &'a Attributes<'a>>);

impl<'a> JvmMembers<'a> {
    pub(super) fn new(methods: &'a [Member<'a>]) -> Self {
        let annotated = methods.iter().filter(|method| !method.attributes.annotations.is_empty());
        Self(annotated.map(|method| ((&*method.name, &*method.descriptor), &method.attributes)).collect())
    }

    /// Gives the callable the annotations of its method. Metadata omits the parts of a signature that are as expected.
    pub(super) fn annotate(&self, callable: &mut Callable, signature: Option<&JvmSignature>, names: &Names) {
        let name = signature.and_then(|it| names.text(it.name?)).unwrap_or(callable.head.name.as_str());
        let recorded = signature.and_then(|it| names.text(it.descriptor?)).map(str::to_owned);
        if let Some(descriptor) = recorded.or_else(|| expected_descriptor(callable))
            && let Some(attributes) = self.0.get(&(name, &descriptor))
        {
            annotate(&mut callable.head, attributes);
        }
    }
}

fn expected_descriptor(callable: &Callable) -> Option<String> {
    let mut text = String::from("(");
    for ty in callable.contexts.iter().map(|context| &context.ty).chain(callable.receiver.as_deref()) {
        text += &descriptor(ty)?;
    }
    for parameter in &callable.parameters {
        if parameter.modifiers.contains(Modifiers::VARARG) {
            text.push('[');
        }
        text += &descriptor(&parameter.ty)?;
    }
    let result =
        if callable.kind == CallableKind::Constructor { "V".into() } else { descriptor(callable.result.as_ref()?)? };
    Some(format!("{text}){result}"))
}

/// The descriptor that the compiler expects from the class alone, whatever its nullability and arguments.
fn descriptor(ty: &TypeRef) -> Option<String> {
    let name = match &ty.kind {
        TypeRefKind::Class { name, .. } => name,
        TypeRefKind::Function(function) => {
            let implicit = usize::from(function.receiver.is_some()) + usize::from(function.is_suspend);
            let arity = function.contexts.len() + function.parameters.len() + implicit;
            return Some(format!("Lkotlin/jvm/functions/Function{arity};"));
        }
        _ => return None,
    };
    let (package, path) = (name.package.as_str(), name.path.as_str());
    if package == "kotlin" {
        if let Some(letter) = primitive(path) {
            return Some(letter.into());
        }
        if let Some(letter) = path.strip_suffix("Array").and_then(primitive) {
            return Some(format!("[{letter}"));
        }
    }
    let read_only = path.replace("Mutable", "").replace('.', "$");
    Some(match (package, read_only.as_str()) {
        ("kotlin", "Any") => "Ljava/lang/Object;".into(),
        ("kotlin", "Nothing") => "Ljava/lang/Void;".into(),
        ("kotlin", "Annotation") => "Ljava/lang/annotation/Annotation;".into(),
        ("kotlin", "String" | "CharSequence" | "Throwable" | "Cloneable" | "Number" | "Comparable" | "Enum")
        | ("kotlin.collections", "Iterable") => format!("Ljava/lang/{read_only};"),
        ("kotlin.collections", "Iterator" | "ListIterator" | "Collection" | "List" | "Set" | "Map" | "Map$Entry") => {
            format!("Ljava/util/{read_only};")
        }
        ("", _) => format!("L{};", path.replace('.', "$")),
        _ => format!("L{}/{};", package.replace('.', "/"), path.replace('.', "$")),
    })
}

fn primitive(name: &str) -> Option<char> {
    match name {
        "Boolean" => Some('Z'),
        "Long" => Some('J'),
        "Unit" => Some('V'),
        "Byte" | "Char" | "Double" | "Float" | "Int" | "Short" => name.chars().next(),
        _ => None,
    }
}
