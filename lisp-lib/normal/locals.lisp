;;; Storage that a plan cannot copy, because it is a component or is needed afterwards, gives way to new locals; and
;;; partial sums give way to their total.

(define +longest-work-array+ 131072 "A longer work array is not replaced, since a plan makes many copies of it.")

(defun with-surroundings (form make)
  "FORM with what MAKE returns within `edit-unit`: (BEFORE LOOP AFTER), its new loop and the statements around that."
  (let* ((unit (normal-form-unit form))
         (loop (normal-form-loop form))
         (made nil)
         (changed (edit-unit unit (lambda ()
                                    (avoid-names! (normal-form-taken form))
                                    (set! made (make))
                                    `((,loop (,@(first made) ,(second made) ,@(third made))))))))
    (normal-form-with form :unit changed :loop (find-loop changed loop)
                      :before (append (normal-form-before form) (first made))
                      :after (append (third made) (normal-form-after form)))))

(defun with-plain-temporaries (form)
  "FORM with a local for each scalar component that carries nothing into one of its iterations, or out of it."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (if-let (parts (and (unit-view unit) (structured? loop)
                        (filter (lambda (variable)
                                  (and (variable-whole variable) (own-scalar? unit loop variable)
                                       (null? (exposed-reads unit loop variable))
                                       (not (needed-after? unit loop variable))))
                                (written-variables unit loop))))
        (with-normal-loop form (lambda ()
                                 (with-renamed (map (lambda (part)
                                                      (list (variable-name part)
                                                            (declare-variable! unit (variable-label part)
                                                                               :type (variable-type part))))
                                                    parts)
                                               loop)))
        form)))

(defun with-own-scalars (form)
  "FORM with a local for each scalar component that it only adds to, or uses as a temporary."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (if-let (stand-ins (and (unit-view unit) (structured? loop)
                            (any (lambda (variable) (and (variable-whole variable) (plain-scalar? variable)))
                                 (written-variables unit loop))
                            (remove stand-in-shape (loop-stand-ins unit loop))))
        (with-conditions (with-surroundings form
                                            (lambda ()
                                              (let ((all (stood-in-statements unit stand-ins (list loop)))
                                                    (n (length stand-ins)))
                                                (list (take all n) (nth n all) (drop all (1+ n))))))
                         (append-map stand-in-conditions stand-ins))
        form)))

(defun with-coefficients-ahead (form)
  "FORM with the numbers that helpers work out alike in each of its iterations set before it, where it runs at all."
  (or (when-let* ((unit (normal-form-unit form))
                  (loop (normal-form-loop form))
                  (setting (and (inner-loops loop) (find (partial sets-coefficient? unit loop) (loop-body loop))))
                  (`(,conditions) (and (literal-step loop) (safe-bounds? unit loop) (not (order-obstacle unit loop))
                                       (structured? loop)
                                       (assuring-conditions unit loop loop (list (runs-condition loop)))))
                  (left (loop-with loop :body (without-setting setting (loop-body loop)))))
        (with-coefficients-ahead (with-conditions (with-surroundings form (constantly `((,setting) ,left nil)))
                                                  conditions)))
      form))

(defun without-setting (setting body)
  "BODY without the statement SETTING. If that gives an integer its value, loops take it for their bounds."
  (rewrite (match-lambda (`(do ,id ,name ,index ,from ,to . ,more) :when (integer? (fourth setting))
                          `(do ,id ,name ,index ,@(substitute (list (cddr setting)) (list from to)) ,@more))
                         (other other))
           (without setting body)))

(defun sets-coefficient? (unit loop statement)
  "Whether STATEMENT is the first in LOOP to name a new scalar, and the only one to set it, always to one real value or
one integer constant."
  (when-let (`(assign ,_ (var ,name) ,value) statement)
    (let ((variable (find-variable unit name)))
      (and (variable-has? variable 'new) (plain-scalar? variable)
           (or (floating-type? (variable-type variable))
               (and (integer? value) (equal? (variable-type variable) +default-integer+)))
           (eq? statement (find (lambda (other) (mentions? other name)) (loop-body loop)))
           (not (calls-procedure? value)) (not (mentions? value (loop-index loop))) (invariant-in? unit loop value)
           (= (count write-use? (variable-uses unit loop variable)) 1)))))

(defun with-own-work-arrays (form)
  "FORM with new arrays for its `shared-work-arrays` in all iterations but the last, which leaves the values."
  (let* ((unit (normal-form-unit form))
         (loop (normal-form-loop form))
         (arrays (shared-work-arrays unit loop)))
    (if arrays
        (with-conditions (with-surroundings form (lambda () (on-own-work-arrays unit loop arrays)))
                         (append-map (partial work-array-conditions unit) arrays))
        form)))

(defun shared-work-arrays (unit loop)
  "The work arrays that every iteration of LOOP fills alike and that are no temporaries, if they alone tie those."
  (when-let* ((refilled (and (rest (inner-loops loop)) (eq? (literal-step loop) 1) (structured? loop)
                             (filter (partial refilled? unit loop)
                                     (filter-map (partial find-variable unit)
                                                 (unique (map second (stored-elements loop)))))))
              (open? (and (safe-bounds? unit loop) (not (nest-obstacle unit loop))
                          (every (partial intrinsic-available? unit) '(lbound ubound size allocated))))
              (arrays (remove (partial temporary-of? unit loop) refilled)))
    (and (every (lambda (variable) (or (member variable arrays) (sound-sharing unit loop variable)))
                (variables-to-share unit loop))
         (every (lambda (array) (and (only-plain-uses? unit loop array) (not (used-aliases unit loop array))
                                     (null? (exposed-reads unit loop array)) (null? (lost-stores unit loop array))))
                arrays)
         arrays)))

(defun refilled? (unit loop variable)
  "Whether VARIABLE is a vector of known length, and the iterations of LOOP seem to store into the same elements of it."
  (and (= (variable-rank variable) 1) (not (assumed-size? variable)) (not (per-thread? unit variable))
       (not (under-array? (variable-steps variable)))
       (not (intersection '(optional pointer volatile coarray new) (variable-attributes variable)))
       (<= (or (constant-extent unit (first (variable-shape variable))) 0) +longest-work-array+)
       (not (any (lambda (element) (and (eq? (second element) (variable-name variable))
                                        (mentions? element (loop-index loop))))
                 (stored-elements loop)))))

(defun work-array-conditions (unit array)
  "The conditions under which a new array can take the bounds of ARRAY."
  (let ((whole `(var ,(variable-name array))))
    (append (and (variable-has? array 'allocatable) `((intrinsic allocated ,whole)))
            (and (not (variable-bytes array)) `((<= (intrinsic size ,whole) ,+longest-work-array+))))))

(defun on-own-work-arrays (unit loop arrays)
  "(BEFORE LOOP AFTER) for LOOP with new arrays in place of ARRAYS, and for its last iteration; within `edit-unit`."
  (let* ((names (map (lambda (array)
                       (list (variable-name array)
                             (declare-work-array! unit (str (variable-label array) "_own") (variable-type array))))
                     arrays))
         (`(,allocate ,release) (work-array-statements
                                 (map (lambda (`(,old ,new))
                                        `(,new (intrinsic lbound (var ,old) 1) (intrinsic ubound (var ,old) 1)))
                                      names))))
    (list (list allocate)
          (loop-with loop :to (plus (loop-last loop) -1) :body (with-renamed names (loop-body loop)))
          (list release (new-note 'serial "the last iteration, which leaves its values in the work arrays")
                (loop-with (first (duplicate-statements unit (list loop)))
                           :from (maximum-of (loop-first loop) (loop-last loop)))))))

(defun declare-work-array! (unit stem type)
  "The name of a new allocatable vector of TYPE, within `edit-unit`."
  (declare-variable! unit stem :type type :attributes '(allocatable) :shape '((bounds nil nil))))

(defun work-array-statements (arrays)
  "The statement that allocates ARRAYS, each (NAME LOWER UPPER), and the one that frees them."
  (list (apply new-statement 'allocation 'allocate nil
               (map (lambda (`(,name ,low ,high)) `(element ,name (range ,low ,high nil))) arrays))
        (apply new-statement 'allocation 'deallocate nil (map (lambda (`(,name . ,_)) `(var ,name)) arrays))))

(defun automatic-arrays (callee)
  "The local vectors of CALLEE whose bounds it works out on entry, from what it leaves alone."
  (filter (lambda (variable)
            (and (= (variable-rank variable) 1) (not (variable-bytes variable)) (null? (variable-whole variable))
                 (subset? (variable-attributes variable) '(automatic implicit)) (not (global-variable? variable))
                 (not (deferred-shape? variable)) (not (eq? (variable-name variable) (unit-ref callee :result)))
                 (not (calls-procedure? (variable-shape variable))) (steady-bounds? callee variable)))
          (declared-variables callee)))

(defun has-automatic-helper? (unit loop)
  "Whether LOOP calls a helper that has `automatic-arrays`."
  (any (lambda (`(,name . ,_))
         (and (helper-reach unit name)
              (callee-fact (unit-program unit) (first (procedure-definitions unit name)) '(automatic)
                           (lambda (callee) (and (automatic-arrays callee) t)))))
       (append-map calls-in (statements-inside loop))))

(defun modest-size (`(,_ ,low ,high))
  "The comparison by which a plan can make copies of a work array with these bounds."
  `(< ,(minus high low) ,+longest-work-array+))

(defun as-allocated (before conditions)
  "CONDITIONS with the bounds that the statements BEFORE allocate arrays with, for what they ask of those. The arrays
are not yet there when CONDITIONS are tested."
  (let ((arrays (append-map (match-lambda (`(allocation ,_ allocate ,_ . ,objects) (map rest objects)) (_ nil))
                            before)))
    (rewrite (match-lambda
              ((and node `(intrinsic ,(and inquiry (or 'size 'lbound 'ubound)) (var ,name) . ,_))
               (match (assoc name arrays)
                 (`(,_ (range ,low ,high nil))
                  (case inquiry ((size) (plus (minus high low) 1)) ((lbound) low) (else high)))
                 (_ node)))
              (other other))
             (remove (lambda (test) (and (matches? test `(intrinsic allocated (var ,_)))
                                         (assoc (second (third test)) arrays)))
                     conditions))))

(defun with-allocated (form arrays)
  "FORM with the new ARRAYS, each (NAME LOWER UPPER), allocated around its loop; nil unless they keep one modest size."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (if arrays
        (when-let (`(,conditions)
                   (and (every (partial fixed-integer? unit loop) (append-map rest arrays))
                        (not (mentions? arrays (loop-index loop)))
                        (assuring-conditions unit loop loop (map modest-size arrays))))
          (with-conditions (with-surroundings form (lambda ()
                                                     (let ((`(,allocate ,release) (work-array-statements arrays)))
                                                       `((,allocate) ,loop (,release)))))
                           conditions))
        form)))

(defun without-partial-sums (form)
  "FORM, if it is a time loop, with the terms of partial sums added to their total at once."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (or (and (not *strict-fp*) (structured? loop) (inner-loops loop)
             (not (mentions? (stored-elements loop) (loop-index loop)))
             (any (lambda (holder)
                    (when-let (body (with-sum-merged unit holder))
                      (without-partial-sums
                       (with-normal-statements form (lambda (statement)
                                                      (list (if (same-statement? statement holder)
                                                                (loop-with holder :body body)
                                                                statement)))))))
                  (remove innermost? (nest-loops loop))))
        form)))

(defun with-sum-merged (unit loop)
  "The body of LOOP without one scalar that it sets to zero, adds to, and then adds to a total; or nil."
  (any (lambda (start)
         (when-let* ((`(assign ,_ (var ,name) ,(? zero-literal?)) start)
                     (users (filter (lambda (statement) (mentions? statement name)) (loop-body loop)))
                     (end (and (eq? start (first users)) (cddr users) (last users)))
                     (total (added-to name end))
                     (between (rest (take-while (complement (partial eq? end))
                                                (drop-while (complement (partial eq? start)) (loop-body loop))))))
           (and (summing-scalars? unit loop name total) (not (mentions? between total))
                (every (partial only-adds-to? name) (all-statements between))
                (substitute `(((var ,name) (var ,total))) (difference (loop-body loop) (list start end))))))
       (loop-body loop)))

(defun added-to (name statement)
  "The scalar to which STATEMENT adds the scalar NAME, and nothing else; or nil."
  (match statement
    (`(assign ,_ (var ,total) (+ . ,terms))
     (and (not (eq? total name)) (subset? `((var ,total) (var ,name)) terms) total))
    (_ nil)))

(defun summing-scalars? (unit loop name total)
  "Whether the scalar TOTAL of LOOP can take the terms of NAME. Sums in single precision need their parts."
  (let ((variables (map (partial find-variable unit) (list name total))))
    (and (equal? (symbol-type unit name) (symbol-type unit total))
         (member (symbol-type unit name) '((real 8) (complex 8)))
         (every (partial own-scalar? unit loop) variables)
         (temporary-of? unit loop (first variables)))))

(defun only-adds-to? (name statement)
  "Whether STATEMENT itself does nothing with the scalar NAME but to add to it."
  (or (not (mentions? (statement-header statement) name))
      (and (assigns? name statement) (= (mention-count name statement) 2)
           (eq? (accumulation-operator (third statement) (fourth statement)) '+))))
