//! The bit fields in which metadata keeps visibility, modality and modifiers.

use suspendlint_declarations::{ClassKind, Modifiers, Visibility};

/// The modifier that each bit stands for.
pub(super) type Bits = &'static [(u8, Modifiers)];

pub(super) const CLASS: Bits =
    &[(9, Modifiers::INNER), (10, Modifiers::DATA), (13, Modifiers::VALUE), (14, Modifiers::FUN)];
pub(super) const FUNCTION: Bits = &[
    (8, Modifiers::OPERATOR),
    (9, Modifiers::INFIX),
    (10, Modifiers::INLINE),
    (11, Modifiers::TAILREC),
    (12, Modifiers::EXTERNAL),
    (13, Modifiers::SUSPEND),
];
pub(super) const PROPERTY: Bits = &[(8, Modifiers::MUTABLE), (11, Modifiers::CONST)];
pub(super) const GETTER: Bits = &[(8, Modifiers::INLINE)];
pub(super) const PARAMETER: Bits =
    &[(1, Modifiers::HAS_DEFAULT), (2, Modifiers::CROSSINLINE), (3, Modifiers::NOINLINE)];

#[derive(Clone, Copy)]
pub(super) struct Flags(pub i32);

impl Flags {
    /// A declaration without flags is public and final.
    pub(super) fn of_declaration(flags: Option<i32>) -> Self {
        Self(flags.unwrap_or(0b110))
    }

    fn bit(self, position: u8) -> bool {
        (self.0 >> position) & 1 != 0
    }

    pub(super) fn modifiers(self, bits: Bits) -> Modifiers {
        bits.iter().filter(|(position, _)| self.bit(*position)).map(|(_, modifier)| *modifier).collect()
    }

    pub(super) fn visibility(self) -> Visibility {
        match (self.0 >> 1) & 0b111 {
            0 => Visibility::Internal,
            2 => Visibility::Protected,
            3 => Visibility::Public,
            _ => Visibility::Private,
        }
    }

    pub(super) fn modality(self) -> Modifiers {
        match (self.0 >> 4) & 0b11 {
            0 => Modifiers::empty(),
            1 => Modifiers::OPEN,
            2 => Modifiers::ABSTRACT,
            _ => Modifiers::SEALED,
        }
    }

    /// `None` for the body of an enum entry.
    pub(super) fn class_kind(self) -> Option<ClassKind> {
        match (self.0 >> 6) & 0b111 {
            0 => Some(ClassKind::Class),
            1 => Some(ClassKind::Interface),
            2 => Some(ClassKind::Enum),
            4 => Some(ClassKind::Annotation),
            5 => Some(ClassKind::Object),
            6 => Some(ClassKind::Companion),
            _ => None,
        }
    }

    pub(super) fn is_secondary_constructor(self) -> bool {
        self.bit(4)
    }

    pub(super) fn is_suspend_type(self) -> bool {
        self.bit(0)
    }
}
