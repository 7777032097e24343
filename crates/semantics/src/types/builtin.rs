//! The classes that the language itself refers to.

use suspendlint_declarations::Name;

use crate::{Model, Type};

macro_rules! builtins {
    ($($name:ident),*) => {
        /// A class of the package `kotlin`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin { $($name),* }

        impl Builtin {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name)),* }
            }

            pub(crate) fn named(qualified_name: &str) -> Option<Self> {
                match qualified_name.strip_prefix("kotlin.")? {
                    $(stringify!($name) => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

builtins!(
    Any, Nothing, Unit, Boolean, Char, Byte, Short, Int, Long, Float, Double, UByte, UShort, UInt, ULong, String,
    Array, Enum, Function
);

impl Builtin {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Byte | Self::Short | Self::Int | Self::Long | Self::Float | Self::Double)
    }

    /// Held in a JVM primitive when it is not nullable.
    pub fn is_primitive(self) -> bool {
        self.is_number() || matches!(self, Self::Boolean | Self::Char)
    }

    pub(crate) fn is_unsigned(self) -> bool {
        matches!(self, Self::UByte | Self::UShort | Self::UInt | Self::ULong)
    }
}

impl<'a> Model<'a> {
    pub fn builtin(&self, builtin: Builtin) -> Type<'a> {
        let slot = &self.builtins[builtin as usize];
        slot.get().copied().unwrap_or_else(|| {
            let ty = self.library_type("kotlin", builtin.name());
            *slot.get_or_init(|| ty)
        })
    }

    pub(crate) fn builtin_of(&self, builtin: Builtin, argument: Type<'a>) -> Type<'a> {
        self.with_arguments(self.builtin(builtin), &[argument])
    }

    pub(crate) fn with_arguments(&self, ty: Type<'a>, arguments: &[Type<'a>]) -> Type<'a> {
        ty.class().map_or(ty, |class| self.class_type(class, self.alloc_slice(arguments)))
    }

    /// The type that a `vararg` parameter has inside its function.
    pub(crate) fn vararg_type(&self, element: Type<'a>) -> Type<'a> {
        match element.builtin() {
            Some(builtin) if (builtin.is_primitive() || builtin.is_unsigned()) && !element.is_nullable() => {
                self.library_type("kotlin", &format!("{}Array", builtin.name()))
            }
            _ => self.builtin_of(Builtin::Array, element),
        }
    }

    /// A class by its package and path, with unknown type arguments.
    pub(crate) fn library_type(&self, package: &str, path: &str) -> Type<'a> {
        self.type_of_class(suspendlint_declarations::ClassName { package: Name::from(package), path: Name::from(path) })
    }
}
