//! The paged store: pages, dictionary records and the working stack.
//!
//! A page is an integer, and a reference is a list of a page and an offset.

use std::cell::RefCell;
use std::sync::Arc;

use super::programs::{Handle, Name, from_bytes, plist, to_bytes};
use crate::lisp::{Error, FromLisp, Function, IntoLisp, Object, Result, Value, list, primitive, symbol};
use crate::store::{DEFAULT_WINDOW_PAGES, LeastRecentlyUsed, MIN_WINDOW_PAGES, Mark, MostRecentlyUsed};
use crate::store::{PageId, Pin, RecordKind, Reference, Status, Store, WorkingStack};

struct StoreObject(Arc<Store>);

impl Object for StoreObject {
    const NAME: &'static str = "store";
}

/// A store, or a program standing for its own.
struct AnyStore(Arc<Store>);

impl FromLisp<'_> for AnyStore {
    fn expected() -> String {
        "a store or a program".into()
    }

    fn from_lisp(value: &Value) -> Option<AnyStore> {
        let own = <&StoreObject>::from_lisp(value).map(|store| store.0.clone());
        own.or_else(|| Some(Handle::from_lisp(value)?.store.clone())).map(AnyStore)
    }
}

/// Empty once it has been unpinned.
struct PinObject(RefCell<Option<Pin>>);

impl Object for PinObject {
    const NAME: &'static str = "pin";
}

struct Stack(RefCell<WorkingStack>);

impl Object for Stack {
    const NAME: &'static str = "working-stack";
}

impl FromLisp<'_> for PageId {
    fn expected() -> String {
        "a page number".into()
    }

    fn from_lisp(value: &Value) -> Option<PageId> {
        usize::from_lisp(value).map(|number| PageId(number as u64))
    }
}

impl IntoLisp for PageId {
    fn into_lisp(self) -> Value {
        Value::Int(self.0 as i64)
    }
}

impl FromLisp<'_> for Reference {
    fn expected() -> String {
        "a reference, which is a list of a page and an offset".into()
    }

    fn from_lisp(value: &Value) -> Option<Reference> {
        <(PageId, usize)>::from_lisp(value).map(|(page, offset)| page.at(offset))
    }
}

impl IntoLisp for Reference {
    fn into_lisp(self) -> Value {
        (self.page, self.offset).into_lisp()
    }
}

fn choose<T: Copy>(choices: &[T], name_of: fn(T) -> &'static str, name: &Name) -> Result<T> {
    choices.iter().copied().find(|&choice| name_of(choice) == name.0).ok_or_else(|| {
        let names: Vec<_> = choices.iter().copied().map(name_of).collect();
        Error::new(format!("{} is not one of {}", name.0, names.join(", ")))
    })
}

primitive! {
    /// Return an empty store with a window of WINDOW-PAGES pages. The other store functions also
    /// take a program, and then work on the store that holds it.
    "make-store" => fn(window_pages: Option<usize>) -> Result<StoreObject> {
        let pages = window_pages.unwrap_or(DEFAULT_WINDOW_PAGES);
        if pages < MIN_WINDOW_PAGES {
            return Err(Error::new(format!("the window needs at least {MIN_WINDOW_PAGES} pages")));
        }
        Ok(StoreObject(Arc::new(Store::new(pages))))
    }

    /// Return STORE's pages read from and written to the scratch file, pages in use, pages in the
    /// window, and the size of the scratch file in pages.
    ///
    /// (store-counters (make-store)) => (:reads 0 :writes 0 :pages 0 :resident 0 :file-pages 0)
    "store-counters" => fn(store: AnyStore) -> Result<Value> {
        let counters = store.0.counters();
        let count = |number: u64| Value::Int(number as i64);
        Ok(plist([
            (":reads", count(counters.reads)),
            (":writes", count(counters.writes)),
            (":pages", count(counters.pages)),
            (":resident", count(counters.resident)),
            (":file-pages", count(counters.file_pages)),
        ]))
    }

    /// Choose which pages of STORE leave the window first: least-recently-used or
    /// most-recently-used.
    "store-set-policy!" => fn(store: AnyStore, policy: Name) -> Result<()> {
        store.0.set_policy(match policy.0.as_str() {
            "least-recently-used" => Box::new(LeastRecentlyUsed),
            "most-recently-used" => Box::new(MostRecentlyUsed),
            other => return Err(Error::new(format!("{other} is not one of least-recently-used, most-recently-used"))),
        });
        Ok(())
    }

    /// Return a new page of zeros in STORE, linked to follow the page AFTER if that is given.
    ///
    /// (page-create! (make-store)) => 1
    "page-create!" => fn(store: AnyStore, after: Option<PageId>) -> Result<PageId> {
        Ok(store.0.create_page(after)?)
    }

    /// Return the status of PAGE: required, needed, not-needed, swapped-out or free.
    ///
    /// (page-status (make-store) 1) => free
    "page-status" => fn(store: AnyStore, page: PageId) -> Result<Value> {
        Ok(symbol(store.0.status(page).name()))
    }

    /// Give PAGE a STATUS. A required page stays in the window, and cannot be freed.
    "page-set-status!" => fn(store: AnyStore, page: PageId, status: Name) -> Result<()> {
        Ok(store.0.set_status(page, choose(&Status::ALL, Status::name, &status)?)?)
    }

    /// Write BYTES, a list of integers, at REFERENCE. They must lie within its page.
    "page-write!" => fn(store: AnyStore, reference: Reference, bytes: Vec<i64>) -> Result<()> {
        let bytes: Result<Vec<u8>, _> = bytes.into_iter().map(u8::try_from).collect();
        Ok(store.0.write(reference, &bytes.map_err(|_| Error::new("a byte is from 0 to 255"))?)?)
    }

    /// Return the reference DISTANCE bytes along the chain from REFERENCE, or nil past its end.
    ///
    /// (let ((s (make-store))) (page-create! s (page-create! s)) (page-step s '(1 4000) 100)) => (2 4)
    "page-step" => fn(store: AnyStore, reference: Reference, distance: usize) -> Result<Option<Reference>> {
        Ok(store.0.step(reference, distance)?)
    }

    /// Bring REFERENCE's page into the window, and return a pin that keeps it there until it is
    /// unpinned or dropped.
    "page-resolve" => fn(store: AnyStore, reference: Reference) -> Result<PinObject> {
        Ok(PinObject(Some(store.0.resolve(reference)?).into()))
    }

    /// Return the LENGTH bytes from PIN's place on.
    ///
    /// (let ((s (make-store))) (page-write! s (list (page-create! s) 9) '(7)) (pin-read (page-resolve s '(1 8)) 2)) => (0 7)
    "pin-read" => fn(pin: &PinObject, length: usize) -> Result<Value> {
        let bytes = pin.0.borrow().as_ref().ok_or_else(|| Error::new("this pin has been unpinned"))?.read(length)?;
        Ok(list(bytes.into_iter().map(|byte| Value::Int(byte.into()))))
    }

    /// Let PIN's page leave the window again.
    "unpin!" => fn(pin: &PinObject) -> Result<()> {
        pin.0.take();
        Ok(())
    }

    /// Return PAGE's status and bytes as text, in hex.
    "page-dump" => fn(store: AnyStore, page: PageId) -> Result<String> {
        Ok(store.0.dump_page(page)?)
    }

    /// Return the chain of pages that holds the latest tree of unit INDEX of PROGRAM.
    "program-unit-pages" => fn(program: Handle, index: usize) -> Result<Vec<PageId>> {
        Ok(program.store.chain_pages(program.chain(index)?)?)
    }

    /// Add VALUE, which is plain data, to STORE's dictionary, and return its reference. KIND is
    /// global-name, summary or report.
    "record-create!" => fn(store: AnyStore, kind: Name, value: &Value) -> Result<Reference> {
        Ok(store.0.create_record(choose(&RecordKind::ALL, RecordKind::name, &kind)?, &to_bytes(value)?)?)
    }

    /// Return the kind and the value of a record that record-create! or dictionary-put! made.
    ///
    /// (let ((s (make-store))) (record-resolve s (record-create! s 'summary '(a 1)))) => (summary (a 1))
    "record-resolve" => fn(store: AnyStore, reference: Reference) -> Result<(Value, Value)> {
        let record = store.0.resolve_record(reference)?;
        Ok((symbol(record.kind.name()), from_bytes(&record.value)?))
    }

    /// Return a pin that keeps the page of the record at REFERENCE in the window.
    "record-pin" => fn(store: AnyStore, reference: Reference) -> Result<PinObject> {
        Ok(PinObject(Some(store.0.pin_record(reference)?).into()))
    }

    /// Return the kind and bytes of the record at REFERENCE as text, in hex.
    "record-dump" => fn(store: AnyStore, reference: Reference) -> Result<String> {
        Ok(store.0.dump_record(reference)?)
    }

    /// Return the references of all of STORE's records, oldest first.
    "store-records" => fn(store: AnyStore) -> Result<Vec<Reference>> {
        Ok(store.0.records())
    }

    /// Return an empty working stack that takes its pages from STORE.
    "make-working-stack" => fn(store: AnyStore) -> Result<Stack> {
        Ok(Stack(WorkingStack::new(store.0).into()))
    }

    /// Put VALUE, which is plain data, on STACK, and return its number from the bottom.
    "stack-push!" => fn(stack: &Stack, value: &Value) -> Result<usize> {
        let bytes = to_bytes(value)?;
        Ok(stack.0.borrow_mut().push(&bytes)?)
    }

    /// Return item number ITEM of STACK.
    ///
    /// (let ((w (make-working-stack (make-store)))) (stack-ref w (stack-push! w '(a b)))) => (a b)
    "stack-ref" => fn(stack: &Stack, item: usize) -> Result<Value> {
        let bytes = stack.0.borrow().get(item)?;
        from_bytes(&bytes)
    }

    /// Return the number of items on STACK.
    "stack-depth" => fn(stack: &Stack) -> Result<usize> {
        Ok(stack.0.borrow().depth())
    }

    /// Return a mark of STACK's present top.
    "stack-mark!" => fn(stack: &Stack) -> Result<usize> {
        Ok(stack.0.borrow_mut().mark().0 as usize)
    }

    /// Drop MARK, which must be STACK's newest, and the items above it.
    "stack-release!" => fn(stack: &Stack, mark: usize) -> Result<()> {
        Ok(stack.0.borrow_mut().release(Mark(mark as u64))?)
    }

    /// Call THUNK, and however it ends, drop the items and marks that it left on STACK.
    ///
    /// (let ((w (make-working-stack (make-store)))) (call-with-stack-mark w (lambda () (stack-push! w 1))) (stack-depth w)) => 0
    "call-with-stack-mark" => fn(stack: &Stack, thunk: Function) -> Result<Value> {
        let mark = stack.0.borrow_mut().mark();
        let result = thunk.call(&[]);
        stack.0.borrow_mut().unwind(mark)?;
        result
    }
}
