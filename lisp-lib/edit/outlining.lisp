;;; Moving statements into a subroutine of their own. Their lines move as they are, and keep their names.

(defun outline-loop (units procedure address name)
  "Outline the loop at ADDRESS of PROCEDURE among UNITS: extract it into the new subroutine NAME, and call that.
Return all the units of the changed program.

(define units (outline-loop (fortran_front_end \"examples/kernels.f90\") 'wave 'i 'sweep))
(unit-ref (find-unit units 'sweep) :dummies) => (n a j)"
  (let* ((units (current-units "outline" units)) (unit (unit-among units procedure))
         (loop (find-loop unit (if (string? address) (fortran-name address) address))))
    (outlined-program units unit (run-between unit loop loop) (fortran-name name))))

(defun outline-statements (units procedure first-line last-line name)
  "Outline the statements of PROCEDURE among UNITS that start from FIRST-LINE to LAST-LINE: extract them into the new
subroutine NAME. They must lie in one block. Return all the units of the changed program.

(define units (outline-statements (fortran_front_end \"examples/kernels.f90\") 'shift 40 41 'one_step))
(length (unit-body (find-unit units 'one_step))) => 2"
  (let* ((units (current-units "outline" units)) (unit (unit-among units procedure))
         (chosen? (lambda (statement) (and (<= first-line (statement-line unit statement) last-line)
                                           (not (statement-is? statement 'label 'declaration)))))
         (chosen (or (filter chosen? (unit-statements unit))
                     (refuse! "outline" unit nil "~a runs nothing on lines ~a to ~a" (unit-name unit) first-line
                              last-line)))
         (level (filter chosen? (statement-block unit (first chosen)))))
    (when-let (stray (first (difference chosen (all-statements level))))
      (refuse! "outline" unit stray "this statement is not in the block of line ~a"
               (statement-line unit (first chosen))))
    (outlined-program units unit (run-between unit (first level) (last level)) (fortran-name name))))

(defun run-between (unit start end)
  "The statements of UNIT from START to END in one block, with the directives of a loop at either end."
  (let* ((block (statement-block unit start))
         (from (position (partial same-statement? start) block))
         (below (1+ (position (partial same-statement? end) block)))
         (for-loop? (lambda (closing? statement)
                      (and (remark? statement) (not (region-step statement))
                           (eq? closing? (equal? (first (remark-words statement)) "end")))))
         (above (and (any-loop? start) (take-while (partial for-loop? nil) (reverse (take block from))))))
    `(,@(reverse above) ,@(drop (take block below) from)
      ,@(and (any-loop? end) (take-while (partial for-loop? t) (drop block below))))))

(defun remark-words (statement)
  "The tokens of STATEMENT, if it is a directive of the user's."
  (and (statement-is? statement 'directive) (filter not-blank? (fortran-tokens (last statement)))))

(define +region-words+ '("parallel" "critical" "single" "master" "masked" "sections" "workshare" "task" "taskgroup"
                         "target" "teams" "ordered" "data" "kernels" "serial" "host_data")
  "What a directive starts with if it opens a region, unless it is one for a loop.")

(defun region-step (statement)
  "1 if STATEMENT is a directive that opens a region, -1 if it closes one, and else nil."
  (let* ((words (remark-words statement))
         (closes? (equal? (first words) "end"))
         (words (if closes? (rest words) words)))
    (and (member (first words) +region-words+)
         (not (intersection (take-while valid-name? words) '("do" "loop" "simd" "distribute" "update" "enter" "exit")))
         (if closes? -1 1))))

(defun outlined-program (units unit run name)
  "The program of UNITS with the statements RUN of UNIT in the new subroutine NAME. That stands beside UNIT if all that
it needs can be passed or declared again, and is otherwise contained in it."
  (check-movable unit run)
  (let* ((plan (outline-plan units unit run))
         (inside? (or (extraction-tie plan) (and (not (unit-ref unit :host)) (extraction-needs-interface plan))))
         (host (if inside? unit (and (unit-ref unit :host) (parent-among units unit)))))
    (when-let (problem (name-problem-in unit name)) (refuse! "outline" unit (first run) "~a" problem))
    (when inside? (check-can-be-inside units unit run plan))
    (with-new-units "outline" units unit host '(subroutine)
                    `((,(map statement-id (list (first run) (last run)))
                       ,(format "call ~a(~a)" name (join (map display-name (extraction-arguments plan)) ", "))
                       ,@(map statement-lines
                              (filter (partial format-among? (format-labels (statements-outside unit run)))
                                      (all-statements run))))
                      (,(if inside? 'inside 'after)
                       ,(subroutine-opening unit plan name inside?)
                       ,(map statement-id (list (first run) (last run)))
                       ,@(map statement-lines (filter (partial format-among? (format-labels run))
                                                      (append (unit-declarations unit) (statements-outside unit run))))
                       ,(format "end subroutine ~a" name))))))

(defun statement-lines (statement)
  "The piece of a graft for the lines of STATEMENT."
  (list (statement-id statement) (statement-id statement)))

(defun statements-outside (unit run)
  "The statements of UNIT that are not within RUN, each without its blocks."
  (let ((inner (list->set (map statement-id (all-statements run)))))
    (map statement-header
         (remove (lambda (statement) (set-member? inner (statement-id statement))) (unit-statements unit)))))

(defun format-labels (statements)
  "The labels of the formats that STATEMENTS name."
  (append (filter-map (match-lambda (`(keyword fmt (text ,label)) (string->number label)) (_ nil))
                      (collect-nodes '(keyword) statements))
          (map last (collect-nodes '(assign-label) statements))))

(defun format-among? (labels statement)
  "Whether STATEMENT is a FORMAT with one of LABELS."
  (match statement
    (`(declaration ,_ format ,text . ,_) (member (string->number (first (split text " "))) labels))
    (_ nil)))

(defun check-movable (unit run)
  "Refuse to outline the statements RUN of UNIT unless control enters them only at the top and leaves at the bottom."
  (let* ((inner (all-statements run)) (ids (list->set (map statement-id inner))) (start (first run))
         (check (lambda (statement reason) (when reason (refuse! "outline" unit statement "~a" reason)))))
    (check start (run-obstacle unit run))
    (dolist (around (statement-ancestors unit start)) (check around (enclosure-obstacle unit run around)))
    (dolist (statement inner) (check statement (immobility unit ids statement)))))

(defun run-obstacle (unit run)
  "Why the statements RUN of UNIT cannot be outlined as a whole, or nil."
  (let ((open (lambda (statements) (sum (filter-map region-step statements)))) (start (first run)))
    (cond ((intersection '(opaque-declarations varies-with-openmp) (unit-ref unit :attributes))
           "a declaration is not understood, or the text depends on _OPENMP")
          ((and (statement-is? start 'if 'where)
                (string-prefix? "else" (or (find valid-name? (line-tokens unit start)) "")))
           "this is a branch of another construct")
          ((entered-by-jump? unit run) "a jump leads into the statements")
          ((or (positive? (open (take (unit-statements unit) (statement-rank unit start))))
               (not (zero? (open (all-statements run))))
               (and (not (any-loop? start)) (member "atomic" (append-map remark-words (remarks-above unit start)))))
           "the statements are in the region of a directive, whose data sharing would change")
          (else nil))))

(defun enclosure-obstacle (unit run construct)
  "Why the statements RUN cannot be taken out of CONSTRUCT of UNIT, or nil."
  (cond ((statement-is? construct 'where 'forall 'do-concurrent) "a call cannot stand in this construct")
        ((and (scoping-construct? construct) (any (partial gives-name-to? unit construct) (outer-names unit run)))
         "the statements use a name of this construct")
        ((= (statement-line unit construct) (statement-line unit (first run))) "the statement shares its line")
        ((and (any-loop? construct) (any directive? (remarks-above unit construct)))
         "this loop has a directive, whose data sharing would change")
        (else nil)))

(defun gives-name-to? (unit construct name)
  "Whether CONSTRUCT of UNIT gives NAME its meaning."
  (construct-declares? unit construct (display-name name)))

(defun immobility (unit ids statement)
  "Why STATEMENT of UNIT cannot move to another procedure with the statements that have the set IDS, or nil."
  (cond ((or (member 'frozen (statement-flags unit statement)) (statement-is? statement 'boundary))
         "this is a # line, is included or is made by a macro")
        ((conditional-statement? unit statement) "this statement is behind !$")
        ((statement-is? statement 'opaque) "this statement is not understood")
        ((or (statement-is? statement 'entry 'assign-label 'assigned-goto)
             (matches? statement `(declaration ,_ data . ,_))
             (any (lambda (node) (and (eq? (second node) 'fmt) (scalar-integer? unit (third node))))
                  (collect-nodes '(keyword) (statement-header statement))))
         "this statement has a meaning only in its own procedure")
        ((any (match-lambda ('(stop) nil) (`(,_ ,target) (not (set-member? ids (statement-id target)))) (_ t))
              (jump-targets unit statement))
         "this statement may jump out")
        (else nil)))

(defun result-area? (unit entry)
  "Whether the symbol ENTRY is the result of UNIT, or of one of its entries."
  (when-let (result (and (unit-ref unit :result) (find-symbol unit (unit-ref unit :result))))
    (equal? (take (symbol-ref entry :storage) 3) (take (symbol-ref result :storage) 3))))

(defun declared-by-use? (unit entry)
  "Whether only its use in UNIT says what the symbol ENTRY is."
  (let ((name (second entry)))
    (if (eq? (symbol-ref entry :class) 'procedure)
        (not (declared-procedure? (unit-declarations unit) name))
        (not (member name (append (unit-ref unit :dummies) (unit-declared-names unit)))))))

(defun check-can-be-inside (units unit run plan)
  "Refuse to outline RUN unless a procedure that UNIT, which is among UNITS, contains would see what PLAN leaves to it."
  (let ((tie (extraction-tie plan)))
    (unless (can-contain? units unit)
      (refuse! "outline" unit (first run) "~a cannot be passed, and ~a cannot contain a procedure" tie
               (unit-name unit)))
    (dolist (name (extraction-hosted plan))
      (let ((entry (find-symbol unit name)))
        (when (and (unit-has? unit 'pure) (eq? (symbol-ref entry :class) 'variable) (has-defining-use? run name)
                   (not (symbol-has? entry 'intent-in)))
          (refuse! "outline" unit (first run) "~a cannot be passed, and a pure procedure cannot change its host's"
                   name))
        (when (and (result-area? unit entry)
                   (not (and (null? (symbol-ref entry :shape)) (type-bytes (symbol-ref entry :type)))))
          (refuse! "outline" unit (first run) "the result ~a cannot be passed, and gfortran fails to share it" name))
        (when (and (own-symbol? unit entry) (declared-by-use? unit entry)
                   (not (member name (used-names (statements-outside unit run)))))
          (refuse! "outline" unit (first run) "~a is declared only by its use here" name))))))
