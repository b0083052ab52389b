use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Numbers the names in use, and reuses a number once its name is gone.
#[derive(Clone, Debug, Default)]
pub struct Names {
    ids: FxHashMap<SmolStr, NameId>,
    /// Each name, and how many places use it.
    slots: Vec<(SmolStr, u32)>,
    free: Vec<NameId>,
}

super::machine::index_type!(NameId);

impl Names {
    pub fn acquire(&mut self, name: &str) -> NameId {
        let id = self.find(name).unwrap_or_else(|| {
            let id = self.free.pop().unwrap_or(NameId::new(self.slots.len()));
            self.slots.resize(self.slots.len().max(id.index() + 1), Default::default());
            let name = SmolStr::from(name);
            self.slots[id.index()].0 = name.clone();
            self.ids.insert(name, id);
            id
        });
        self.slots[id.index()].1 += 1;
        id
    }

    pub fn release(&mut self, id: NameId) {
        let (name, uses) = &mut self.slots[id.index()];
        *uses -= 1;
        if *uses == 0 {
            self.ids.remove(name);
            self.free.push(id);
        }
    }

    pub fn find(&self, name: &str) -> Option<NameId> {
        self.ids.get(name).copied()
    }

    pub fn name(&self, id: NameId) -> &str {
        &self.slots[id.index()].0
    }

    /// Every id is below this.
    pub fn bound(&self) -> usize {
        self.slots.len()
    }
}
