//! Keeps a message that cannot be decoded from ending the server, as it would in the transport.
//!
//! Editors do send such messages: Neovim passes on a file's bytes that are not UTF-8, and JavaScript
//! half a surrogate pair. Each is replaced by a character of the same length, so that positions stay right.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tower_lsp_server::jsonrpc::{Request, Response};

/// Requests that stand in for a message that is not JSON, and for one that is not JSON-RPC.
pub const UNDECODABLE_METHOD: &str = "faultsmith/undecodable";
pub const INVALID_METHOD: &str = "faultsmith/invalid";

/// Returns a stream with the messages of `input`, each of which the transport can decode.
pub fn repair_messages(input: impl AsyncRead + Unpin + Send + 'static) -> DuplexStream {
    const BUFFER_BYTES: usize = 1 << 20;
    let (mut writer, reader) = tokio::io::duplex(BUFFER_BYTES);
    tokio::spawn(async move {
        let mut input = BufReader::with_capacity(1 << 16, input);
        while let Some(mut body) = read_body(&mut input).await {
            let body = repair_body(&mut body);
            writer
                .write_all(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes())
                .await
                .ok()?;
            writer.write_all(&body).await.ok()?;
        }
        Some(())
    });
    reader
}

/// Reads the next message of `input`. Returns `None` at the end of the stream.
pub async fn read_body(input: &mut BufReader<impl AsyncRead + Unpin>) -> Option<Vec<u8>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        input.read_until(b'\n', &mut line).await.ok().filter(|&read| read > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (header.rsplit_once("content-length:"), length) {
            (Some((_, number)), _) => length = number.trim().parse().ok(),
            (None, Some(length)) if header.trim().is_empty() => {
                let mut body = Vec::new();
                input.take(length).read_to_end(&mut body).await.ok()?;
                return Some(body);
            }
            _ => {}
        }
    }
}

fn repair_body(body: &mut [u8]) -> Cow<'_, [u8]> {
    let decode = |body: &[u8]| {
        let is_response =
            |error| serde_json::from_slice::<Response>(body).map(|_| None).or(Err(error));
        serde_json::from_slice::<Request>(body).map(Some).or_else(is_response)
    };
    let decoded = decode(body).or_else(|_| {
        replace_invalid_characters(body);
        decode(body)
    });
    let (id, method) = match decoded {
        // The router would never answer it under this name.
        Ok(Some(request)) if request.method().starts_with("$/") && request.id().is_some() => {
            (request.id().cloned(), "faultsmith/unknown")
        }
        Ok(_) => return Cow::Borrowed(body),
        Err(_) if serde_json::from_slice::<IgnoredAny>(body).is_ok() => (None, INVALID_METHOD),
        Err(_) => (None, UNDECODABLE_METHOD),
    };
    json!({ "jsonrpc": "2.0", "id": id, "method": method }).to_string().into_bytes().into()
}

fn replace_invalid_characters(body: &mut [u8]) {
    let mut offset = 0;
    while let Err(error) = std::str::from_utf8(&body[offset..]) {
        offset += error.valid_up_to();
        body[offset] = b'?';
    }

    let parse_escape = |body: &[u8], offset: usize| {
        let digits = body.get(offset..offset + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut offset = 0;
    while let Some(backslash) =
        body.get(offset..).and_then(|rest| memchr::memchr(b'\\', rest)).map(|index| offset + index)
    {
        offset = match (parse_escape(body, backslash), parse_escape(body, backslash + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => backslash + 12,
            (Some(0xd800..0xe000), _) => {
                body[backslash..backslash + 6].copy_from_slice(br"\ufffd");
                backslash + 6
            }
            _ => backslash + 2,
        };
    }
}
