//! Which requests are the page's own. Any other site that the user has open can reach this port too.

use std::io::Read;
use std::net::SocketAddr;

use anyhow::{Result, anyhow};
use tiny_http::Request;

/// A stroke over every tile of the largest map is smaller.
const MAX_BODY_BYTES: usize = 1 << 20;

/// A status and what to say with it.
pub(super) type Refusal = (u16, String);

pub(super) struct Admission {
    host: String,
    token: String,
}

impl Admission {
    pub fn new(address: SocketAddr) -> Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow!("cannot make a random token: {error}"))?;
        Ok(Self { host: address.to_string(), token: format!("{:032x}", u128::from_le_bytes(secret)) })
    }

    /// The page's address. Its other requests are relative to it, and so carry the token.
    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// The name that a request asks for, and its body.
    pub fn admit(&self, request: &mut Request) -> Result<(String, Vec<u8>), Refusal> {
        let header = |name: &'static str| {
            let values = request.headers().iter().filter(|header| header.field.equiv(name));
            values.map(|header| header.value.as_str()).collect::<Vec<_>>()
        };
        let origin = format!("http://{}", self.host);
        let path = request.url().split('?').next().unwrap_or_default();
        let (token, name) = path.trim_start_matches('/').split_once('/').unwrap_or_default();
        let is_own = header("Host") == [self.host.as_str()]
            && header("Origin").iter().all(|sender| *sender == origin)
            && constant_time_eq::constant_time_eq(token.as_bytes(), self.token.as_bytes());
        if !is_own {
            return Err((403, "Open the address that `civmod map` printed.".to_owned()));
        }
        let (name, mut body) = (name.to_owned(), Vec::new());
        let too_large = || (413, format!("A request may be at most {} MB.", MAX_BODY_BYTES >> 20));
        if request.body_length().is_some_and(|length| length > MAX_BODY_BYTES) {
            return Err(too_large());
        }
        let read = request.as_reader().take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut body);
        match read.map_err(|error| (400, error.to_string()))? > MAX_BODY_BYTES {
            true => Err(too_large()),
            false => Ok((name, body)),
        }
    }
}
