//! A game's conventions: from memory, from the cache, or newly learnt.

use std::sync::Arc;

use anyhow::Result;

use super::{Conventions, learn};
use crate::game::{Data, Game, cache};

impl Game {
    pub fn conventions(&self) -> Result<Arc<Conventions>> {
        if let Some(known) = self.cached_conventions() {
            return Ok(known);
        }
        let (conventions, sound) =
            if let Data::Catalog(catalog) = &self.data { (catalog.conventions()?, true) } else { learn::learn(self)? };
        if !sound {
            return Ok(Arc::new(conventions));
        }
        self.cache.write(cache::CONVENTIONS, &postcard::to_stdvec(&conventions)?);
        Ok(Arc::clone(self.conventions.get_or_init(|| Arc::new(conventions))))
    }

    /// The conventions, if they need not be learnt first.
    fn cached_conventions(&self) -> Option<Arc<Conventions>> {
        self.conventions.get().cloned().or_else(|| {
            let conventions = postcard::from_bytes(&self.cache.read(cache::CONVENTIONS)?).ok()?;
            Some(Arc::clone(self.conventions.get_or_init(|| Arc::new(conventions))))
        })
    }
}
