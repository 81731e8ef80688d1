;;; What the library notes on a unit about its nests. docs/architecture.md lists all the keys that it adds.

(defrecord nest "The place that a unit which holds only a copy of one nest came from. ROOT is the index of its outermost
loop, CONTEXT is what holds before it, and LIVE-OUT the set of the names that are needed after it. The scalars DEFINABLE
can be stored into, and the extremes FINITE-STARTS start as numbers. The names in the set TAKEN serve other nests.
POINTERS is what is known of pointers in it, APART its `tested-names`, and EXTREMES its `extreme-tables`."
  (root context live-out definable finite-starts taken pointers apart extremes))

(defun unit-nest (unit)
  "The nest record of UNIT, if it holds only a copy of one nest."
  (unit-ref unit :nest))

(defun nest-lists? (unit field name)
  "Whether UNIT holds one nest, and the accessor FIELD of its record lists NAME."
  (when-let (nest (unit-nest unit)) (member name (field nest))))

(defrecord loop-role "What the loops over a new index are for. With the KIND `strips`, they step from strip to strip of
the loop whose index is SUBJECT; with `listed`, through a list of some of its iterations; with `diagonals`, through
those of it and the loop within it; with `batches`, from batch to batch of its steps. With `bounds`, the variable is no
index, and keeps a bound of it that is read from an array; with `count`, how many of its
iterations are to be listed." (kind subject))

(defun role-of (unit loop)
  "The loop-role of LOOP, or nil if it is the user's."
  (and (do-loop? loop) (symbol-ref (table-ref (added-table unit) (loop-index loop)) :role)))

(defun names-role? (unit kind tree)
  "Whether TREE names a variable that a pass made for a loop-role of KIND."
  (any (lambda (name)
         (when-let (role (symbol-ref (table-ref (added-table unit) name) :role)) (eq? (loop-role-kind role) kind)))
       (mentioned-names tree)))

(defun strip-loop? (unit loop)
  "Whether LOOP is one that a pass made to step from strip to strip."
  (when-let (role (role-of unit loop)) (eq? (loop-role-kind role) 'strips)))

(defun strip-subject (unit strips)
  "The name of the index whose strips the loop STRIPS runs over."
  (loop-role-subject (role-of unit strips)))

(defun own-strips (unit loop)
  "The loop directly around LOOP, if that steps from strip to strip of it; else nil."
  (when-let (around (first (statement-ancestors unit loop)))
    (and (strip-loop? unit around) (eq? (strip-subject unit around) (loop-index loop)) around)))

(defun diagonals-loop? (unit loop)
  "Whether LOOP is one that a pass made to step from diagonal to diagonal."
  (when-let (role (role-of unit loop)) (eq? (loop-role-kind role) 'diagonals)))

(defun listed-subject (unit loop)
  "The name of the index of which LOOP runs over a list of some values, or nil if it does not."
  (when-let (role (role-of unit loop)) (and (eq? (loop-role-kind role) 'listed) (loop-role-subject role))))

(defun for-this-body (unit entries)
  "The list ENTRIES, each (ID VALUE), in a form that holds only while UNIT's body stays as it is."
  (and entries (cons (unit-body unit) entries)))

(defanalysis body-table (unit key)
  "A table of what `for-this-body` made and UNIT has under KEY; it is empty if the body has changed since."
  (match (unit-ref unit key)
    (`(,body . ,entries) :when (equal? body (unit-body unit)) (list->table entries))
    (_ (make-table))))

(defanalysis rewritten-table (unit)
  "A table from the id of each nest that this run has rewritten to the test that its original has work for threads."
  (list->table (unit-ref unit :rewritten)))

(defun within-rewritten? (unit statement)
  "Whether STATEMENT lies in a nest that this run has rewritten."
  (and (unit-ref unit :rewritten)
       (any (lambda (around) (table-has? (rewritten-table unit) (statement-id around)))
            (cons statement (statement-ancestors unit statement)))))

(defrecord per-thread-data "The AREAS that this run has made THREADPRIVATE. WORK-AREAS has (LOOP-ID AREA) for each loop
of the unit that uses one as work space, and PLAN is the `*work-plan*`. The unit is IN-PARALLEL if a pipeline calls it."
  (areas work-areas plan in-parallel))

(defun per-thread-field (unit field)
  "What the accessor FIELD gives for the per-thread-data of UNIT, or nil if it has none."
  (when-let (data (unit-ref unit :per-thread)) (field data)))
