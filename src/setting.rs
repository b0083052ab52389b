//! This module lets a setting be declared once, as one field in [`declare_settings`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::text::disk;

/// Declares a struct of settings, and generates its `override_with` and `resolve_paths`.
///
/// A field is an `Option`, a `BTreeMap` or another such struct. `=> resolve_paths` marks a field
/// whose paths are relative to the file that sets it. `exclusive` lists fields that are
/// alternatives: overriding one of them clears the others.
macro_rules! declare_settings {
    (
        $(#[$struct_attribute:meta])*
        pub struct $name:ident {
            $($(#[$attribute:meta])* pub $field:ident: $type:ty $(=> $resolve:ident)?,)*
        }
        $(exclusive($($alternative:ident),+);)*
    ) => {
        $(#[$struct_attribute])*
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
        }

        impl $name {
            /// Replaces each setting that `other` sets.
            pub fn override_with(&mut self, other: &Self) {
                use $crate::setting::Override as _;
                $(if $(other.$alternative.is_some())||+ {
                    $(self.$alternative = None;)+
                })*
                $(self.$field.override_with(&other.$field);)*
            }

            /// Makes the relative paths absolute, starting from `directory`.
            pub fn resolve_paths(&mut self, directory: &std::path::Path) {
                use $crate::setting::ResolvePaths as _;
                $($(self.$field.$resolve(directory);)?)*
            }
        }
    };
}
pub(crate) use declare_settings;

/// A type implements `Override` to be a field in [`declare_settings`].
pub trait Override {
    /// Replaces the parts of `self` that `other` sets.
    fn override_with(&mut self, other: &Self);
}

impl<T: Clone> Override for Option<T> {
    fn override_with(&mut self, other: &Self) {
        if other.is_some() {
            self.clone_from(other);
        }
    }
}

impl<K: Clone + Ord, V: Clone> Override for BTreeMap<K, V> {
    fn override_with(&mut self, other: &Self) {
        self.extend(other.iter().map(|(key, value)| (key.clone(), value.clone())));
    }
}

/// A type implements `ResolvePaths` to be a field that is marked `=> resolve_paths`.
pub trait ResolvePaths {
    /// Makes the relative paths absolute, starting from `directory`.
    fn resolve_paths(&mut self, directory: &Path);
}

impl ResolvePaths for PathBuf {
    fn resolve_paths(&mut self, directory: &Path) {
        *self = disk::canonical_path(&directory.join(&self));
    }
}

impl<T: ResolvePaths> ResolvePaths for Option<T> {
    fn resolve_paths(&mut self, directory: &Path) {
        if let Some(value) = self {
            value.resolve_paths(directory);
        }
    }
}

impl<T: ResolvePaths> ResolvePaths for Vec<T> {
    fn resolve_paths(&mut self, directory: &Path) {
        for value in self {
            value.resolve_paths(directory);
        }
    }
}
