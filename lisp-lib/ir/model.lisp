;;; How each kind of node, attribute and storage is accounted for. A kind that is not listed counts as
;;; unknown: what has it may read and write anything. A test requires that all the kinds of the tree are listed.

(define +model+
  '((:statements
     (effects assign point do while do-concurrent forall if where select select-type select-rank associate block
              call intrinsic-call bound-call defined-assign computed-goto assigned-goto arithmetic-if assign-label
              return stop io allocation directive omp image-control)
     (inert label goto exit cycle continue entry declaration assertion note boundary)
     (unknown opaque))
    (:expressions
     (effects var element component substring intrinsic implied-do keyword structure array namelist type-spec)
     (calls function statement-function bound-function defined-operation coindexed)
     (operands range control complex paren neg pos not + - * / ** // == /= < <= > >= and or eqv neqv)
     (inert literal text jump))
    (:attributes
     (aliasing pointer target equivalenced captured bind-c maybe-shared parent)
     (lifetime saved initialized allocatable deferred-length assumed-length)
     (passing intent-in intent-out intent-inout optional value contiguous assumed-rank)
     (clauses protected in-namelist in-statement-function coarray)
     (procedures maybe-intrinsic indirect)
     (inert implicit new dummy hosted)
     (ordered volatile threadprivate)
     (unknown cray))
    (:unit-attributes
     (effects pure impure elemental recursive bind-c module has-entries has-contains varies-with-openmp
              promoted-kinds checks-recursion traps-undefined)
     (unknown opaque-declarations truncated-lines))
    (:storages (effects dummy local module common associate construct) (unknown unknown))
    (:classes (effects variable constant procedure statement-function component) (unknown unknown))
    (:traits (effects pointers allocatables procedures initialized polymorphic sequence) (unknown unknown))
    (:types (effects integer real complex logical character derived) (inert typeless)))
  "For each family of kinds, groups of (TREATMENT KIND...).")

(define +treatments+
  (list->table (map (lambda (`(,family . ,groups))
                      (list family (list->table (append-map (lambda (`(,treatment . ,kinds))
                                                              (map (lambda (kind) (list kind treatment)) kinds))
                                                            groups))))
                    +model+))
  "The `+model+` as a table of tables.")

(defun treatment (family kind)
  "How KIND of FAMILY is accounted for."
  (table-ref (table-ref +treatments+ family) kind 'unknown))

(defun unlisted-kinds ()
  "Each (FAMILY KIND) that trees can hold and the `+model+` does not list."
  (append-map (lambda (`(,family . ,_))
                (map (partial list family)
                     (difference (getf (tree-kinds) family) (table-keys (table-ref +treatments+ family)))))
              +model+))
