;;; In the view that the library has of a unit, each path to a number or a logical value in a record is a variable of
;;; its own, a part: g%a(i,j) is (element g%a i j), and p(k)%v(m) is (element p%v m k). The symbol of a part has the
;;; key :steps, with (NAME RANK) for its base and for each component, and :record, which is the base or what a SELECT
;;; TYPE has given that name to. The record then stands for what is left of it.

(defrecord viewing "What it takes to give a unit its public form again. PARTS are the names of the parts. NAMES has
(NAME RECORD) for each associate name that a designator of RECORD has replaced. HEADERS has (ID VIEWED WRITTEN) for each
statement that held such a name, and SYMBOLS (VIEWED WRITTEN) for each symbol that has changed."
  (parts names headers symbols))

(defun unit-view (unit)
  "The viewing record of UNIT; nil if it is in its public form."
  (unit-ref unit :view))

(defhook viewed (unit)
  "The view of UNIT; UNIT itself if it is one, or would be no different.")

(defun part-steps (unit name)
  "The steps to NAME, if that is a part."
  (symbol-ref (find-symbol unit name) :steps))

(defun record-name (unit name)
  "The name that the part NAME starts with when it is spelled out, or else NAME."
  (or (car (first (part-steps unit name))) name))

(defun whole-variable (variable)
  "The record that VARIABLE is a part of, or else VARIABLE."
  (or (variable-whole variable) variable))

(defun part-path (part)
  "The components that lead to the variable PART."
  (map car (rest (variable-steps part))))

(defun under-array? (steps)
  "Whether STEPS pass through an array of records."
  (any (lambda (`(,_ ,rank)) (positive? rank)) (butlast steps)))

(defun across-records? (unit name)
  "Whether the first subscript of NAME, which may be a part, goes from record to record."
  (when-let (steps (part-steps unit name)) (and (under-array? steps) (zero? (second (last steps))))))

(defanalysis parts-table (unit)
  "A table from the name of each record of UNIT to the variables that are its parts."
  :scope statement
  (let ((table (make-table)))
    (dolist (name (when-let (view (unit-view unit)) (reverse (viewing-parts view))))
      (table-push! table (symbol-ref (find-symbol unit name) :record) (find-variable unit name)))
    table))

(defun record-parts (unit variable)
  "The parts of VARIABLE in UNIT."
  (and (unit-view unit) (table-ref (parts-table unit) (variable-name variable))))

(defun stood-for (unit variable)
  "The name of the component that the local VARIABLE stands in for, or nil."
  (and (variable-has? variable 'new) (symbol-ref (find-symbol unit (variable-name variable)) :component)))

(defun path-name (designator)
  "The name of DESIGNATOR, a variable or a chain of components, with no subscripts."
  (match designator
    (`(component ,base . ,part) (symbol-append (path-name base) "%" (last (split (str (car part)) "%"))))
    (_ (second designator))))

(defun part-holder (unit name)
  "The steps to the last record on the way to the part NAME that may not be there; nil if there is none, or if NAME lies
in an array of records."
  (when-let (steps (part-steps unit name))
    (and (not (under-array? steps))
         (reverse (drop-while (lambda (`(,step ,_))
                                (let ((entry (find-symbol unit step)))
                                  (not (or (deferred-symbol? entry) (symbol-has? entry 'optional)))))
                              (rest (reverse steps)))))))

(defun testable-where-held? (unit variable)
  "Whether a test can read VARIABLE, a part, wherever its `part-holder` is there."
  (and (part-holder unit (variable-name variable)) (not (deferred-shape? variable))
       (not (unit-has? unit 'has-entries))))

(defun divided? (unit name)
  "Whether NAME is a record of UNIT that has parts."
  (and (unit-view unit) (table-has? (parts-table unit) name)))

(defun spelled-part (steps subscripts)
  "The designator, with components, for SUBSCRIPTS of the part with STEPS."
  (let ((`(,name ,rank) (last steps)))
    (cond ((rest steps)
           `(component ,(spelled-part (butlast steps) (drop subscripts rank)) ,name ,@(take subscripts rank)))
          (subscripts `(element ,name ,@subscripts))
          (else `(var ,name)))))

(defun spelled-out (unit tree)
  "TREE with components in place of the parts of UNIT."
  (if (unit-view unit)
      (rewrite (match-lambda (`(,(or 'var 'element) ,(? symbol? name) . ,subscripts) :when (part-steps unit name)
                              (spelled-part (part-steps unit name) subscripts))
                             (other other))
               tree)
      tree))

(defun source-text (unit tree)
  "The expression or statement TREE of UNIT, which may be a view, as Fortran."
  (fortran-text (spelled-out unit tree)))

(defun message-text (tree)
  "TREE as Fortran for a message, where its unit is not at hand. The subscripts of a part follow its whole name."
  (let ((marked (match-lambda (`(,(and head (or 'var 'element)) ,name . ,subscripts)
                               `(,head ,(string->symbol (join (split (str name) "%") "`")) ,@subscripts))
                              (other other))))
    (join (split (fortran-text (rewrite marked tree)) "`") "%")))

(defun designator-text (variable designator)
  "DESIGNATOR, which uses VARIABLE, for a message."
  (message-text (if (and (variable-whole variable) (eq? (second designator) (variable-name variable)))
                    (spelled-part (variable-steps variable) (cddr designator))
                    designator)))

(defun public-form (unit)
  "UNIT as users and the exporter see it."
  (if-let (view (unit-view unit))
      (let ((written (list->table (map (lambda (pair) (list (second (first pair)) pair)) (viewing-symbols view)))))
        (unit-with (cons 'unit (without-key (cdr unit) :view))
                   :body (spelled-out unit (with-associate-names view (unit-body unit)))
                   :declarations (spelled-out unit (unit-ref unit :declarations))
                   :symbols (filter-map (partial public-symbol unit written) (unit-symbols unit))))
      unit))

(defun without-key (fields key)
  "The property list FIELDS without KEY."
  (and fields (append (and (not (eq? (first fields) key)) (take fields 2)) (without-key (cddr fields) key))))

(defun public-symbol (unit written entry)
  "The symbol ENTRY of the view UNIT in its public form, or nil for a part. WRITTEN has the view's symbols by name."
  (match (table-ref written (second entry))
    (`(,(? (partial equal? entry)) ,original) original)
    (_ (cond ((symbol-ref entry :steps) nil)
             ((not (eq? (symbol-ref entry :class) 'variable)) entry)
             ((part-steps unit (symbol-ref entry :like))
              (spelled-out unit (list* 'symbol (second entry) (putf (cddr entry) :like nil))))
             (else (spelled-out unit entry))))))

(defun with-associate-names (view body)
  "BODY with associate names again in the statements that are as VIEW made them. A name would not see the copy that a
clause makes of its record, so there the selector stays."
  (let ((headers (list->table (map (lambda (`(,id . ,forms)) (list id forms)) (viewing-headers view)))))
    (labels ((restored-block (statements unusable)
               (let ((copied nil))
                 (map (lambda (statement)
                        (let ((restored (restored-statement statement (append copied unusable))))
                          (set! copied (names-copied-after view statement copied))
                          restored))
                      statements)))
             (restored-statement (statement unusable)
               (let ((given (and (statement-is? statement 'associate) (map second (fourth statement)))))
                 (map-blocks (lambda (inner) (restored-block inner (difference unusable given)))
                             (written-header headers statement unusable)))))
      (if (viewing-headers view) (restored-block body (map first (viewing-names view))) body))))

(defun names-copied-after (view statement copied)
  "The associate names whose records have copies after STATEMENT, given those COPIED before it. `region` is among them
up to the end of a parallel region."
  (match statement
    (`(omp ,_ end parallel) nil)
    (`(omp ,_ . ,clauses)
     (let ((listed (clause-variables statement)))
       (append (and (member 'parallel clauses) (not (member 'do clauses)) '(region))
               (filter-map (lambda (`(,name ,record)) (and (member record listed) name)) (viewing-names view))
               copied)))
    (_ (and (or (remark? statement) (member 'region copied)) copied))))

(defun clause-variables (directive)
  "The names of the variables that the clauses of the new DIRECTIVE make copies of."
  (mentioned-names (filter (lambda (clause) (member (second clause) '(private firstprivate lastprivate reduction)))
                           (collect-nodes '(clause) directive))))

(defun written-header (headers statement unusable)
  "STATEMENT as it was written, if the table HEADERS has it as it is now and it needs none of the names UNUSABLE."
  (match (table-ref headers (source-id (statement-id statement)))
    (`(,seen ,written)
     :when (and (equal? (cddr seen) (cddr (statement-header statement)))
                (not (intersection (mentioned-names written) unusable)))
     (let ((header (list* (car written) (statement-id statement) (cddr written))))
       (if (statement-blocks statement) (with-blocks header (statement-blocks statement)) header)))
    (_ statement)))
