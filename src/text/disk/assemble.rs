//! This module maps decoded text back to bytes, so that a file keeps every byte that a change does
//! not touch.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use super::decode;
use crate::text::piece_table::Piece;
use crate::text::{PieceTable, TextFile};

/// Returns the bytes of `pieces`, in the encoding of the first file that they quote.
pub fn assemble(pieces: &PieceTable) -> Vec<u8> {
    assemble_from(pieces, |path| super::read_bytes(path).ok())
}

/// Returns what [`assemble`] does, with the bytes of each quoted file from `read`.
pub fn assemble_from(pieces: &PieceTable, read: impl Fn(&Path) -> Option<Vec<u8>>) -> Vec<u8> {
    let quoted_files = pieces.0.iter().filter_map(|piece| match piece {
        Piece::Quote(file, _) => Some(file),
        Piece::New(_) => None,
    });
    let mut originals = HashMap::new();
    for file in quoted_files.clone() {
        originals.entry(&file.path).or_insert_with(|| OriginalFile::new(file, read(&file.path)));
    }
    let first = quoted_files.map(|file| &originals[&file.path]).next();
    let encoding = first.map_or(UTF_8, |first| first.encoding);

    let mut bytes = first.map_or_default(|first| first.bytes[..first.bom_length].to_vec());
    for piece in &pieces.0 {
        bytes.extend_from_slice(&match piece {
            Piece::Quote(file, span) if originals[&file.path].encoding == encoding => originals
                [&file.path]
                .slice(file.text.offset(span.start)..file.text.offset(span.end))
                .into(),
            Piece::Quote(file, span) => {
                encode(&file.text.slice(*span), encoding).into_owned().into()
            }
            Piece::New(text) => encode(text, encoding),
        });
    }
    bytes
}

struct OriginalFile {
    bytes: Vec<u8>,
    text: String,
    encoding: &'static Encoding,
    bom_length: usize,
    /// Each anchor pairs an offset in `text` with the same offset in `bytes`, for UTF-8. There is
    /// one at the start, and one after each invalid sequence.
    anchors: Vec<(usize, usize)>,
}

impl OriginalFile {
    /// Uses the bytes `on_disk` if they decode to the text of `file`. Otherwise `file` is an
    /// unsaved buffer, and its text is encoded as UTF-8.
    fn new(file: &TextFile, on_disk: Option<Vec<u8>>) -> Self {
        let text = file.text.to_string();
        let on_disk = on_disk.filter(|bytes| decode(bytes) == text);
        let bom = on_disk.as_deref().and_then(Encoding::for_bom);
        let (encoding, bom_length) = bom.unwrap_or((UTF_8, 0));
        let bytes = on_disk.unwrap_or_else(|| text.clone().into_bytes());

        let mut anchors = vec![(0, bom_length)];
        for chunk in bytes[bom_length..].utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()) {
            let (text_offset, byte_offset) = anchors[anchors.len() - 1];
            let valid_length = chunk.valid().len();
            let replacement_length = char::REPLACEMENT_CHARACTER.len_utf8();
            anchors.push((
                text_offset + valid_length + replacement_length,
                byte_offset + valid_length + chunk.invalid().len(),
            ));
        }
        Self { bytes, text, encoding, bom_length, anchors }
    }

    fn slice(&self, text_range: Range<usize>) -> &[u8] {
        let [start, end] = [text_range.start, text_range.end].map(|offset| {
            if self.encoding != UTF_8 {
                return self
                    .bytes
                    .len()
                    .min(self.bom_length + 2 * str_indices::utf16::count(&self.text[..offset]));
            }
            let (text_offset, byte_offset) =
                self.anchors[self.anchors.partition_point(|anchor| anchor.0 <= offset) - 1];
            byte_offset + (offset - text_offset)
        });
        &self.bytes[start..end]
    }
}

fn encode<'a>(text: &'a str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    if encoding == UTF_8 {
        return text.as_bytes().into();
    }
    let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Position, Span, Text, TextEdit};

    fn apply_edit(before: &[u8], edit: impl Fn(&Text) -> TextEdit) -> Vec<u8> {
        let file = TextFile::new("file", &decode(before));
        assemble_from(&PieceTable::from_edited_file(&file, &[edit(&file.text)]), |_| {
            Some(before.to_vec())
        })
    }

    fn replace_old(text: &Text) -> TextEdit {
        let start = text.to_string().find("old").unwrap();
        TextEdit::replace(Span::new(text.position(start), text.position(start + "old".len())), "n")
    }

    #[test]
    fn keeps_bytes_that_are_not_utf8() {
        assert_eq!(
            apply_edit(b"caf\xe9 \xe2\x82 \xef\xbf\xbd\x0c\r\n\xff old \xe9", replace_old),
            b"caf\xe9 \xe2\x82 \xef\xbf\xbd\x0c\r\n\xff n \xe9",
        );
    }

    #[test]
    fn keeps_a_byte_order_mark_and_its_encoding() {
        assert_eq!(apply_edit(b"\xef\xbb\xbfold!", replace_old), b"\xef\xbb\xbfn!");
        assert_eq!(apply_edit(b"\xff\xfe\xe9\0o\0l\0d\0!\0", replace_old), b"\xff\xfe\xe9\0n\0!\0");
        assert_eq!(apply_edit(b"\xfe\xff\0\xe9\0o\0l\0d\0!", replace_old), b"\xfe\xff\0\xe9\0n\0!");
    }

    #[test]
    fn a_copied_line_gets_the_bytes_of_its_original() {
        let copy_second_line =
            |text: &Text| TextEdit::insert(Position::new(2, 0), text.slice(Span::lines(1..2)));
        assert_eq!(
            apply_edit(b"'\xe8'\n'\xe9'\nend", copy_second_line),
            b"'\xe8'\n'\xe9'\n'\xe9'\nend"
        );
    }
}
