//! The string tables that metadata refers to by index.

use std::iter;

use suspendlint_declarations::Name;

use super::proto::{QualifiedName, Record};

/// Classes of the package `kotlin` that a record may stand for by number.
const PREDEFINED: &str = "Any Nothing Unit Throwable Number Byte Double Float Int Long Short Boolean Char \
    CharSequence String Comparable Enum Array ByteArray DoubleArray FloatArray IntArray LongArray ShortArray \
    BooleanArray CharArray Cloneable Annotation collections/Iterable collections/MutableIterable \
    collections/Collection collections/MutableCollection collections/List collections/MutableList collections/Set \
    collections/MutableSet collections/Map collections/MutableMap collections/Map.Entry \
    collections/MutableMap.MutableEntry collections/Iterator collections/MutableIterator collections/ListIterator \
    collections/MutableListIterator";

const INTERNAL_TO_CLASS_ID: i32 = 1;
const DESCRIPTOR_TO_CLASS_ID: i32 = 2;
const CLASS_SEGMENT: i32 = 0;
/// Each qualified name extends another, so without a bound their total length could be quadratic.
const MAX_QUALIFIED_LENGTH: usize = 1024;

pub(super) struct Names {
    strings: Vec<String>,
    /// Builtins have a table of qualified names; a class file keeps them among its strings.
    qualified: Option<Vec<String>>,
}

impl Names {
    pub(super) fn of_class_file(records: &[Record], strings: &[&str]) -> Self {
        let repeats = |record: &Record| usize::try_from(record.range.unwrap_or(1)).unwrap_or(0);
        let mut records = records.iter().flat_map(|record| iter::repeat_n(record, repeats(record)));
        let strings = strings.iter().map(|&text| records.next().map_or_else(|| text.into(), |it| rewrite(it, text)));
        Self { strings: strings.collect(), qualified: None }
    }

    pub(super) fn of_builtins(strings: &[String], names: &[QualifiedName]) -> Self {
        let mut qualified: Vec<String> = Vec::new();
        for name in names {
            let short = at(strings, name.short_name).map_or("", String::as_str);
            // A parent always comes before its children.
            let parent = name.parent.and_then(|index| Some((at(&qualified, index)?, at(names, index)?.kind)));
            let full = match parent {
                Some((outer, Some(CLASS_SEGMENT))) => format!("{outer}.{short}"),
                Some((package, _)) => format!("{package}/{short}"),
                None => short.to_owned(),
            };
            qualified.push(if full.len() <= MAX_QUALIFIED_LENGTH { full } else { String::new() });
        }
        Self { strings: strings.to_vec(), qualified: Some(qualified) }
    }

    pub(super) fn text(&self, index: i32) -> Option<&str> {
        at(&self.strings, index).map(String::as_str)
    }

    pub(super) fn name(&self, index: i32) -> Option<Name> {
        self.text(index).map(Name::from)
    }

    /// As `kotlin/collections/Map.Entry`.
    pub(super) fn qualified(&self, index: i32) -> Option<&str> {
        at(self.qualified.as_ref().unwrap_or(&self.strings), index).map(String::as_str)
    }
}

pub(super) fn at<T>(table: &[T], index: i32) -> Option<&T> {
    table.get(usize::try_from(index).ok()?)
}

fn rewrite(record: &Record, original: &str) -> String {
    let predefined = || Some(format!("kotlin/{}", PREDEFINED.split(' ').nth(record.predefined_index? as usize)?));
    let mut text = record.string.clone().or_else(predefined).unwrap_or_else(|| original.to_owned());
    if let [start, end, ..] = record.substring_index[..]
        && let Some(part) = text.get(start as usize..end as usize)
    {
        text = part.to_owned();
    }
    if let [from, to, ..] = record.replace_char[..]
        && let (Some(from), Some(to)) = (char::from_u32(from as u32), char::from_u32(to as u32))
    {
        text = text.replace(from, &to.to_string());
    }
    match record.operation {
        INTERNAL_TO_CLASS_ID => text.replace('$', "."),
        DESCRIPTOR_TO_CLASS_ID => text.get(1..text.len().saturating_sub(1)).unwrap_or(&text).replace('$', "."),
        _ => text,
    }
}
