//! The access flags of classes, fields and methods.

pub(crate) const PUBLIC: u16 = 0x1;
pub(crate) const PRIVATE: u16 = 0x2;
pub(crate) const PROTECTED: u16 = 0x4;
pub(crate) const STATIC: u16 = 0x8;
pub(crate) const FINAL: u16 = 0x10;
/// Of a method.
pub(crate) const BRIDGE: u16 = 0x40;
/// Of a method.
pub(crate) const VARARGS: u16 = 0x80;
pub(crate) const INTERFACE: u16 = 0x200;
pub(crate) const ABSTRACT: u16 = 0x400;
pub(crate) const SYNTHETIC: u16 = 0x1000;
pub(crate) const ANNOTATION: u16 = 0x2000;
pub(crate) const ENUM: u16 = 0x4000;
