;;; When floating-point work must stay as it is. IEEE flags and modes belong to a thread, and a compiler
;;; that vectorizes a loop takes its elementary functions from another library, with other last bits.

(define +environment-procedures+
  '((flags ieee_get_flag fetestexcept fegetexceptflag)
    (modes ieee_set_rounding_mode ieee_set_halting_mode ieee_set_underflow_mode fesetround feenableexcept fesetenv))
  "The procedures that read the flags, and those that set a mode. Saving and restoring a status does neither.")

(defun environment-use (node)
  "`flags` or `modes` if the call NODE reads the one or sets the other away from the default; else nil."
  (match (if (eq? (car node) 'function) (cdr node) (cddr node))
    (`(ieee_set_rounding_mode (var ieee_nearest)) nil)
    (`(ieee_set_halting_mode ,_ ,(? (lambda (flag) (matches? (argument-value flag) `(literal ,_ ".false." ,_))))) nil)
    (`(,name . ,_) (car (find (partial member name) +environment-procedures+)))))

(defun own-environment-uses (statement)
  "The `environment-use` of each call in STATEMENT, or in a list of statements, that has one."
  (filter-map environment-use (collect-nodes '(intrinsic-call call function) statement)))

(defun hidden-environment-uses (unit)
  "The uses that UNIT may make, or let others make, under another name or in text that was not understood."
  (let* ((nodes (collect-nodes '(declaration opaque) (list (unit-ref unit :declarations) (unit-body unit))))
         (texts (filter-map (match-lambda
                             (`(declaration ,_ use ,text . ,_) :when (string-contains? text "=>")
                              (string-downcase text))
                             (`(opaque ,_ ,text . ,_) (string-downcase text))
                             (_ nil))
                            nodes)))
    (filter-map (lambda (`(,use . ,names))
                  (and (any (lambda (text) (any (lambda (name) (string-contains? text (str name))) names)) texts) use))
                +environment-procedures+)))

(defun environment-users (program)
  "(USE INDEX HIDDEN?) for each use that a unit of PROGRAM makes of the floating-point environment."
  (program-fact program 'environment-users
                (lambda ()
                  (append-map (lambda (index)
                                (let ((unit (unit-as-read program index)))
                                  (append (map (lambda (use) (list use index nil))
                                               (unique (own-environment-uses (unit-body unit))))
                                          (map (lambda (use) (list use index t)) (hidden-environment-uses unit)))))
                              (range (program-size program))))))

(defun leads-to-use? (unit use statement)
  "Whether STATEMENT itself, or what it calls, makes USE of the environment."
  (let ((program (unit-program unit)) (header (statement-header statement)))
    (or (member use (own-environment-uses header))
        (any (lambda (hazard) (member (hazard-kind hazard) '(call opaque))) (statement-hazards unit statement))
        (any (lambda (index) (member (list use index nil) (environment-users program)))
             (all-callees program (called-units unit header))))))

(defun use-may-meet? (unit statement use)
  "Whether flags may be read after STATEMENT, if USE is `flags`, or a mode set before it, if it is `modes`.
Not every compiler restores them when a procedure returns, so no unit's end is trusted to."
  (let* ((outermost (or (first (enclosing-loops unit statement)) statement))
         (ranks (map (partial statement-rank unit) (all-statements (list outermost))))
         (in-order? (lambda (other) (if (eq? use 'flags)
                                        (>= (statement-rank unit other) (first ranks))
                                        (<= (statement-rank unit other) (last ranks))))))
    (or (any (partial leads-to-use? unit use)
             (filter (if (set-empty? (backward-labels unit)) in-order? identity) (unit-statements unit)))
        (and (not (eq? (unit-kind unit) 'program))
             (use-may-meet-call? (unit-program unit) (unit-ref unit :index) use)))))

(defun use-may-meet-call? (program index use)
  "Whether `use-may-meet?` some call of the unit INDEX of PROGRAM."
  (let ((outline (outline-of program index)))
    (or (not (program-complete? program)) (getf outline :recursive) (getf outline :escapes)
        (program-fact program `(meets-environment-use ,index ,use)
                      (lambda ()
                        (and (any (lambda (caller) (use-may-meet-in? (program-unit program caller) index use))
                                  (getf outline :callers))
                             t))))))

(defun use-may-meet-in? (caller index use)
  "Whether `use-may-meet?` a call of the unit INDEX by CALLER; true if none is plain to see."
  (let ((calls (filter (lambda (statement) (member index (called-units caller (statement-header statement))))
                       (unit-statements caller))))
    (or (null? calls) (any (lambda (call) (use-may-meet? caller call use)) calls))))

(defun may-use-reals? (unit loop)
  "Whether LOOP may do floating-point work."
  (let ((exact? (lambda (type) (member (type-class type) '(integer logical character)))))
    (or (may-call-within? loop)
        (not (every (lambda (node) (exact? (expression-type unit node)))
                    (collect-nodes '(var element literal intrinsic component) loop))))))

(defanalysis environment-obstacle (unit loop)
  "A refusal if the program may read the flags that LOOP raises, or may have set a mode that it runs under."
  (when-let* ((program (unit-program unit))
              (users (environment-users program))
              (reals? (may-use-reals? unit loop))
              (`(,use ,index ,_) (find (lambda (`(,use ,_ ,hidden?))
                                         (or hidden? (unit-nest unit) (use-may-meet? unit loop use)))
                                       users)))
    (refuse unit loop 'ieee
            (format (if (eq? use 'flags)
                        "~a may read the IEEE flags that this loop raises, and each thread has its own"
                        "~a may set an IEEE mode that this loop runs under, and each thread has its own")
                    (getf (outline-of program index) :name)))))

(define +vector-library-functions+
  '(sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp log log10 hypot erf erfc
    sind cosd tand asind acosd atand atan2d cotan dsin dcos dtan dasin dacos datan datan2 dsinh dcosh dtanh
    dexp dlog dlog10 derf derfc alog alog10 dasinh dacosh datanh dsind dcosd dtand dasind dacosd datand datan2d)
  "The intrinsics of which the C library has vector versions that round otherwise.")

(defun vector-library-call (unit tree)
  "The name of an intrinsic in TREE whose vector version rounds otherwise, or `**` for a power that is one; or nil."
  (any (match-lambda
        (`(intrinsic ,name . ,_) (and (member name +vector-library-functions+) name))
        (`(** ,_ ,exponent) (and (not (eq? (type-class (expression-type unit exponent)) 'integer)) '**))
        (`(statement-function ,name . ,_) (vector-library-call unit (symbol-ref (find-symbol unit name) :value))))
       (collect-nodes '(intrinsic ** statement-function) tree)))

(defun vector-library-reached (unit loop)
  "The `vector-library-call` of LOOP, or of a procedure that may be inlined into it."
  (let ((program (unit-program unit)))
    (or (vector-library-call unit loop)
        (any (lambda (index)
               (program-fact program `(vector-library ,index)
                             (lambda () (let ((callee (unit-as-read program index)))
                                          (vector-library-call callee (unit-body callee))))))
             (all-callees program (called-units unit loop))))))

(defun same-bits-obstacle (unit loop)
  "A refusal if `*strict-fp*` holds and a directive on LOOP, or a new form of it, may change its bits."
  (when-let (name (and *strict-fp* (vector-library-reached unit loop)))
    (refuse unit loop 'rounding
            (format "~a may round otherwise if the compiler vectorizes the loop otherwise, as it does on threads" name)
            :variable name :hint "leave out --strict-fp")))

(defun floating-point-obstacle (unit loop)
  "Why the floating-point work of LOOP must stay on one thread and in its present form, or nil."
  (or (environment-obstacle unit loop) (same-bits-obstacle unit loop)))
