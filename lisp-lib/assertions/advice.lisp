;;; The assertions that `explain` offers. They are chosen here and nowhere else, and are tried first: together they
;;; must free the loop, and pass the check that would refuse them.

(defrecord advice "An assertion of KIND about ARGUMENT that would answer the refusal of SUBJECT, and the PROVISO
that the user must know to be true. A reduction has the text of its OPERATOR."
  (kind argument subject proviso operator))

(define +most-advice+ 8 "A loop that needs more assertions than this is offered none.")

(defun with-hints (unit loop refusals)
  "The REFUSALS of LOOP with their hints as the user is to see them. The first names all the assertions needed."
  (let ((offer (and refusals (do-loop? loop) (advice-text (freeing-advice unit loop)))))
    (map-indexed (lambda (i refusal)
                   (let ((parts (append (other-ways-out refusal) (and offer (zero? i) (list offer)))))
                     (refusal-with refusal :hint (and parts (join parts "; ")))))
                 refusals)))

(defun other-ways-out (refusal)
  "The parts of REFUSAL's own hint that offer no assertion."
  (and (refusal-hint refusal)
       (remove (lambda (part) (string-contains? part "!$telaio")) (split (refusal-hint refusal) "; "))))

(defun advice-text (all)
  "The list of advice ALL as one sentence, or nil if it is empty."
  (and all
       (format "if ~a, write ~a" (join (unique (map advice-proviso all)) ", and ")
               (join (unique (map (lambda (advice)
                                    (if-let (argument (advice-argument advice))
                                        (format "!$telaio ~a(~a~a)" (advice-kind advice)
                                                (if (advice-operator advice) (str (advice-operator advice) ":") "")
                                                (message-text argument))
                                        (format "!$telaio ~a" (advice-kind advice))))
                                  all))
                     " and "))))

(defun freeing-advice (unit loop)
  "The advice that makes the serial LOOP parallel, or nil."
  (apart-from-caches
   (or (when-let (assumptions (assumption-advice unit loop))
         (and (frees? (advised-unit unit loop assumptions) loop assumptions) assumptions))
       (search-advice unit loop nil nil) (threading-advice unit loop))))

(defun advised-unit (unit loop all)
  "UNIT with the assertions of the list of advice ALL above LOOP."
  (if all
      (replace-statement unit loop (append (map advice-assertion all) (list loop)))
      unit))

(defun advice-assertion (advice)
  "The statement that ADVICE asks for."
  (apply new-statement 'assertion (advice-kind advice)
         (filter identity (list (when-let (text (advice-operator advice)) `(text ,text)) (advice-argument advice)))))

(defun frees? (advised loop all)
  "Whether LOOP is parallel in the unit ADVISED, and the assertions of the advice ALL above it would be accepted."
  (and (loop-parallel? advised loop)
       (not (any (partial assertion-contradiction advised) (take (remarks-above advised loop) (length all))))))

(defun search-advice (unit loop kept tried)
  "Advice that frees LOOP, going on from KEPT and using nothing else that has been TRIED; or nil."
  (let* ((advised (advised-unit unit loop kept))
         (refusals (loop-refusals advised loop))
         (added (map (lambda (refusal) (first (difference (candidate-advice advised loop refusal) tried))) refusals))
         (useful (remove (lambda (advice) (member (advice-subject advice) (map refusal-variable refusals))) kept)))
    (cond ((null? refusals) (and (frees? advised loop kept) kept))
          ((and (every identity added) (<= (+ (length useful) (length added)) +most-advice+))
           (search-advice unit loop (append useful added) (append added tried)))
          (else nil))))

(defun assumption-advice (unit loop)
  "Advice to assume what a run-time test for LOOP would ask."
  (when-let (`(,_ ,guard) (and (not (loop-obstacle unit loop))
                               (every sharing-risks (filter sharing-refusal (map (partial nearest-sharing unit loop)
                                                                                (variables-to-share unit loop))))
                               (guarded-sharings unit loop)))
    (and (not (any fit-atom guard)) (every (partial guard-satisfiable? guard) (call-systems unit))
         (map (lambda (condition)
                (make-advice :kind 'assume :argument condition
                             :proviso (format "~a always holds here" (source-text unit condition))))
              (guard-comparisons unit loop guard)))))

(defun call-systems (unit)
  "For a few of the calls of UNIT that are in sight, the system on the integers that it passes."
  (take (unique (map (lambda (`(,ranges))
                       (append-map (lambda (`(,name ,low ,high)) (range-system (poly-atom `(entry ,name)) low high))
                                   ranges))
                     (caller-facts unit 'argument-ranges argument-ranges)))
        +most-callers+))

(defun candidate-advice (unit loop refusal)
  "The advice that might answer REFUSAL of LOOP and that a user could well know to be true, best first."
  (map (lambda (advice) (advice-with advice :subject (refusal-variable refusal)))
       (if (loop-obstacle unit loop)
           (append (when-let (advice (stop-advice unit loop)) (and (settles-order? unit loop) advice))
                   (purity-advice unit loop refusal))
           (when-let (variable (find (lambda (variable) (eq? (variable-label variable) (refusal-variable refusal)))
                                     (sort-by (lambda (variable) (if (variable-foreign variable) 1 0))
                                              (variables-to-share unit loop))))
             (cond ((eq? (refusal-kind refusal) 'rounding) nil)
                   ((variable-foreign variable) (own-target-advice unit loop variable))
                   (else (parameterize ((*presuming* t)) (variable-advice unit loop variable))))))))

(defun own-target-advice (unit loop variable)
  "The `candidate-advice` for VARIABLE, if it is the target of a pointer in the record that the index of LOOP selects."
  (let ((designators (map (compose reference-designator second) (variable-uses unit loop variable))))
    (and (eq? (car (variable-area variable)) 'pointee)
         (every (lambda (designator)
                  (and (matches? designator `(component . ,_)) (eq? (path-name designator) (variable-name variable))
                       (member (loop-variable loop) (append-map cdr (butlast (designator-parts designator))))))
                designators)
         (list (make-advice :kind 'independent
                            :argument (spelled-part (map (lambda (part) (list (car part) 0))
                                                         (designator-parts (first designators)))
                                                    nil)
                            :proviso (format "each ~a points to storage of its own" (variable-label variable)))))))

(defun variable-advice (unit loop variable)
  "The `candidate-advice` for a VARIABLE that LOOP cannot share."
  (let ((about (lambda (kind name proviso)
                 (make-advice :kind kind :argument `(var ,name) :proviso (format proviso (display-name name))))))
    (append (reduction-advice unit loop variable)
            (and (may-be-independent? unit loop variable)
                 (let* ((arrays (index-arrays unit loop variable))
                        (distinct (filter (partial may-be-permutation? unit loop) arrays)))
                   (append (map (lambda (name) (about 'permutation name "no two elements of ~a are equal")) distinct)
                           (and (equal? arrays distinct)
                                (list (about 'independent (variable-name variable)
                                             (if (used-aliases unit loop variable)
                                                 "no element of ~a is touched by two iterations under any name"
                                                 "no two iterations touch the same element of ~a")))))))
            (and (may-be-temporary? unit loop variable)
                 (list (about 'private (variable-name variable)
                              "each iteration sets what it uses of ~a and nothing needs that afterwards"))))))

(defun may-be-permutation? (unit loop name)
  "Whether nothing in sight suggests that two elements of the array NAME are equal at LOOP."
  (and (find-symbol unit name)
       (not (or (not-an-index-array unit name) (repeated-initial-value unit name)
                (when-let (variable (find-variable unit name))
                  (or (repeated-index unit loop variable) (passed-with-repeats? unit variable)))))))

(defun passed-with-repeats? (unit variable)
  "Whether a caller of UNIT has just given two elements of the array VARIABLE the same value."
  (and (not (any write-use? (variable-uses unit nil variable)))
       (any-call (lambda (caller statement)
                   (when-let* ((actual (bound-variable caller statement unit variable))
                               (filler (last-writer caller statement actual)))
                     (stores-repeats? caller filler (variable-name actual))))
                 unit)))

(defun may-be-independent? (unit loop variable)
  "Whether the iterations of LOOP may well have elements of VARIABLE of their own."
  (and (not (plain-scalar? variable))
       (not (any (partial plainly-overlaps? unit variable) (used-aliases unit loop variable)))
       (every (partial chooses-elements? unit loop) (filter write-use? (variable-uses unit loop variable)))
       (not (any (partial repeats-element? unit loop) (filter write-use? (variable-uses unit loop variable))))
       (or (not (work-space? unit loop variable))
           (every (lambda (store) (computed-subscript? unit loop store)) (stores-in unit (loop-body loop) variable)))
       (not (any (lambda (system) (parameterize ((*supposed* system)) (shared-element unit loop variable)))
                 (unique (cons nil (call-systems unit)))))))

(defun chooses-elements? (unit loop `(,statement ,reference))
  "Whether something that LOOP changes may decide where the REFERENCE of STATEMENT stores."
  (let ((deciding (if (reference-call reference)
                      (map second (passing-bindings (reference-call reference)))
                      (list (reference-designator reference) (map cdr (reference-parts reference))))))
    (or (calls-procedure? deciding)
        (any (lambda (name) (not (invariant-in? unit loop `(var ,name))))
             (without (reference-name reference) (mentioned-names deciding))))))

(defun computed-subscript? (unit loop store)
  "Whether the access STORE moves along LOOP, or has a subscript that is worked out anew in each iteration."
  (let ((depth (loop-depth unit loop)))
    (or (moves-along? unit loop store)
        (any (lambda (atom) (and (varies? depth atom) (not (member atom (counter-atoms unit depth (list store))))))
             (collect-nodes '(unknown) (region-points (access-region store)))))))

(defun plainly-overlaps? (unit a b)
  "Whether the variables A and B are declared or passed so as to overlap, or are aimed at one array in UNIT."
  (let* ((aims (filter-map (match-lambda (`(point ,_ (,_ ,pointer . ,_) ,(? designator? target))
                                          (list pointer (designator-name target)))
                                         (_ nil))
                           (unit-statements unit)))
         (targets (lambda (variable)
                    (cons (variable-name variable)
                          (filter-map (lambda (`(,pointer ,target))
                                        (and (eq? pointer (variable-name variable)) (not (assoc target aims)) target))
                                      aims)))))
    (or (storage-overlaps? a b) (argument-overlap unit a b) (intersection (targets a) (targets b)))))

(defun may-be-temporary? (unit loop variable)
  "Whether VARIABLE may well be mere work space for each iteration of LOOP, and is no result of it."
  (and (not (copy-obstacle unit loop variable)) (not (used-aliases unit loop variable))
       (not (member (variable-name variable) (reshaped-names-within unit loop)))
       (not (every write-use? (variable-uses unit loop variable)))
       (not (reduction-operator unit loop variable))
       (if (variable-shape variable)
           (and (work-space? unit loop variable)
                (not (any (partial moves-along? unit loop) (stores-in unit (loop-body loop) variable))))
           (not (intersection '(intent-out intent-inout) (variable-attributes variable))))
       (not (keeps-last-value? unit loop variable))
       (not (not-a-temporary unit loop variable))
       (not (use-after unit loop variable (constantly t) 3))))

(defun discards-result? (unit loop advice)
  "Whether ADVICE would make private a variable that is seen to be used after LOOP."
  (and (eq? (advice-kind advice) 'private)
       (parameterize ((*presuming* t))
         (use-after unit loop (find-variable unit (second (advice-argument advice))) (constantly t) 3))))

(defun keeps-last-value? (unit loop variable)
  "Whether LOOP seems meant to go on with an older value of VARIABLE: it reads it whatever happens, and may not have
set it, and the variable is given a value to start with or is set under just one IF with no ELSE."
  (let ((branches (lambda (access) (branches-around unit (loop-body loop) (access-statement access))))
        (stores (stores-in unit (loop-body loop) variable)))
    (any (lambda (`(,read . ,_))
           (and (null? (branches read))
                (or (matches? (last-writer unit loop variable) `(assign ,_ (var ,_) ,_))
                    (matches? (unique (map (compose last branches)
                                           (filter (lambda (store) (stored-above? unit store read)) stores)))
                              `((if ,_ ,_ ,_ ,_ nil))))))
         (exposed-reads unit loop variable))))

(defun stop-advice (unit loop)
  "Advice that each STOP in LOOP is a failure, if it or a callee has one whose code does not say so."
  (and (not *strict-stop*) (hazard-within unit loop) (not (any-stop-fails? unit loop))
       (or (> (length (tails-within unit loop t)) (length (failing-tails unit loop))) (stops-in-callee? unit loop))
       (list (make-advice :kind 'stop_is_failure
                          :proviso "a STOP here means that the run has failed, and any iteration may report that"))))

(defun settles-order? (unit loop)
  "Whether `stop_is_failure` would turn a branch or a callee of LOOP into one that need not keep it serial."
  (let ((tolerated (lambda () (+ (length (failing-tails unit loop)) (length (called-checkers unit loop))))))
    (> (parameterize ((*any-stop* t)) (tolerated)) (tolerated))))

(defun stops-in-callee? (unit loop)
  "Whether LOOP calls a procedure with a STOP that is not known to be a failure."
  (any (lambda (statement)
         (any (lambda (hazard) (and (eq? (hazard-kind hazard) 'stop) (hazard-call-path hazard)))
              (unchecked-hazards unit statement)))
       (running-statements (list loop))))

(defhook threaded-somehow? (unit loop)
  "Whether LOOP of UNIT, or a version that the phases can make of it, can be threaded.")

(defun threading-advice (unit loop)
  "The `stop-advice` for LOOP, if the phases can then do the rest."
  (when-let (advice (and (thread-order-obstacle unit loop) (stop-advice unit loop)))
    (and (not (threaded-somehow? unit loop)) (threaded-somehow? (advised-unit unit loop advice) loop) advice)))

(defun purity-advice (unit loop refusal)
  "Advice that the procedure which REFUSAL blames for keeping LOOP in order is pure, if that may well be."
  (when-let* ((label (and (member (refusal-kind refusal) '(call io stop))
                          (or (first (refusal-call-path refusal)) (refusal-variable refusal))))
              (calls (append-map (lambda (statement)
                                   (filter-map (lambda (`(,name . ,_))
                                                 (and (eq? (display-name name) label) (list statement name)))
                                               (calls-in statement)))
                                 (statements-inside loop)))
              (name (second (first calls))))
    (and (not (string-contains? (str label) "%")) (eq? (symbol-ref (find-symbol unit name) :class) 'procedure)
         (every (lambda (`(,statement ,_)) (gives-results? unit statement name)) calls)
         (not (any (partial changes-state? (unit-program unit)) (possible-definitions unit name 3)))
         (list (make-advice :kind 'pure :argument `(var ,label)
                            :proviso (if (eq? (refusal-kind refusal) 'call)
                                         (format "~a has no side effects" label)
                                         (format "~a never gets to its input, output or STOP here" label)))))))

(defun gives-results? (unit statement name)
  "Whether STATEMENT can call NAME for anything but its side effects."
  (or (not (matches? statement `(call ,_ ,(? (partial eq? name)) . ,_)))
      (any (lambda (reference)
             (when-let (designator (and (write-reference? reference) (reference-designator reference)))
               (not (member designator (map loop-variable (filter do-loop? (statement-ancestors unit statement)))))))
           (parameterize ((*pure-names* (list (display-name name))) (*within-expression* nil))
             (effects-references (collect-effects (lambda () (note-statement! unit statement))))))))

(defun possible-definitions (unit name levels)
  "The units that a call of NAME in UNIT may run, with those that callers up to LEVELS away pass for it."
  (if (member name (unit-ref unit :dummies))
      (and (positive? levels)
           (append-map (lambda (index)
                         (let ((caller (unit-as-read (unit-program unit) index)))
                           (append-map (lambda (actual) (possible-definitions caller actual (1- levels)))
                                       (passed-names caller unit name))))
                       (getf (unit-outline unit) :callers)))
      (procedure-definitions unit name)))

(defun passed-names (caller callee dummy)
  "The names that CALLER passes for the DUMMY of CALLEE."
  (filter-map (lambda (`(,called . ,arguments))
                (and (member (unit-ref callee :index) (procedure-definitions caller called))
                     (match (lookup dummy (bind-arguments (unit-ref callee :dummies) arguments))
                       (`(var ,actual) actual)
                       (_ nil))))
              (append-map calls-in (unit-statements caller))))

(defun changes-state? (program index)
  "Whether the unit INDEX of PROGRAM is seen to have a side effect other than a message or a STOP that it may skip."
  (let ((summary (procedure-summary program index)))
    (or (sure-side-effect program index)
        (not (subset? (map hazard-kind (summary-hazards summary)) '(call io internal-write stop)))
        (any (lambda (mod-ref) (and (eq? (mod-ref-mode mod-ref) 'write) (not (mod-ref-dummy mod-ref))
                                  (not (equal? (variable-area (mod-ref-variable mod-ref)) (variable-area +anything+)))))
             (summary-mod-refs summary)))))
