;;; Parts of an expression get statements of their own, so that they can go to another loop, or take a form that has
;;; vector instructions.

(defun certain-parts (expression)
  "EXPRESSION and those of its parts that are evaluated whenever it is, outermost first."
  (cons expression
        (append-map certain-parts
                    (match expression
                      (`(intrinsic ,name . ,arguments)
                       (and (eq? (intrinsic-family name) 'elemental) (not (eq? name 'merge))
                            (map argument-value arguments)))
                      (`(element ,_ . ,subscripts) subscripts)
                      (`(,(or '+ '- '* '/ '** 'neg 'pos 'paren 'not '< '<= '> '>= '== '/=) . ,operands) operands)
                      (_ nil)))))

(defun statement-parts (statement)
  "The `certain-parts` of the assignment or IF STATEMENT."
  (match statement
    (`(assign ,_ ,target ,value) (append (rest (certain-parts target)) (certain-parts value)))
    (`(if ,_ ,_ ,test . ,_) (certain-parts test))
    (_ nil)))

(defun nameable? (unit statement part)
  "Whether PART of STATEMENT can be evaluated into a scalar just before it."
  (let ((header (statement-header statement)))
    (and (member part (statement-parts statement))
         (type-bytes (expression-type unit part)) (scalar-expression? unit part)
         (not (unit-has? unit 'promoted-kinds))
         (not (any (lambda (around) (statement-is? around 'where 'forall 'do-concurrent))
                   (statement-ancestors unit statement)))
         (not (contains-node? '(implied-do statement-function) header))
         (match (calls-in statement)
           (nil t)
           (`(,call) (and (occurs? (cons 'function call) part) (stands-alone? unit statement part)))
           (_ nil)))))

(defun stands-alone? (unit statement part)
  "Whether the call within PART is made once by STATEMENT, and changes nothing that the rest of that uses."
  (let ((others (mentioned-names (substitute `((,part 0)) (statement-header statement)))))
    (and (null? (rest (collect-nodes '(function bound-function defined-operation statement-function)
                                     (statement-header statement))))
         (not (any (lambda (reference)
                     (and (write-reference? reference) (reference-call reference)
                          (any (lambda (name) (when-let (other (find-variable unit name))
                                                (or (eq? name (reference-name reference))
                                                    (may-alias? unit other (reference-variable reference)))))
                               others)))
                   (statement-references unit statement))))))

(defun with-header (f statement)
  "STATEMENT with F applied to all of it but the statements inside."
  (let ((changed (f (statement-header statement))))
    (if (statement-blocks statement) (with-blocks changed (statement-blocks statement)) changed)))

(defun with-reads (f statement)
  "The assignment or IF STATEMENT with F applied to the expressions that it reads itself."
  (match statement
    (`(assign ,id (element ,name . ,subscripts) ,value) `(assign ,id (element ,name ,@(map f subscripts)) ,(f value)))
    (`(assign ,id ,target ,value) `(assign ,id ,target ,(f value)))
    (`(if ,id ,name ,test . ,branches) `(if ,id ,name ,(f test) ,@branches))))

(defun part-stem (statement suffix)
  "What to call a variable for a part of STATEMENT."
  (str (match statement
         (`(assign ,_ ,target ,_)
          (first (split (first (split (str (display-name (designator-name target))) "_by_")) "_part")))
         (_ "test"))
       "_" suffix))

(defun named-parts (unit statement parts spell)
  "STATEMENT with variables for PARTS, after the statements that set those. Of two parts that are one within the other,
the outer comes first. (SPELL STATEMENT PART TYPE) returns (REPLACEMENT SETTER...)."
  (let next ((parts (map (lambda (part) (list part (expression-type unit part))) (reverse parts)))
             (statement statement) (setters nil))
    (match parts
      (nil (append setters (list statement)))
      (`((,part ,type) . ,later)
       (let* ((`(,value . ,own) (spell statement part type))
              (replaced (partial substitute `((,part ,value)))))
         (next (replaced later) (with-reads replaced statement) (append setters own)))))))

(defun part-variable! (unit statement suffix type value)
  "(VARIABLE SETTER) for a new scalar of TYPE that holds VALUE for STATEMENT."
  (let ((variable `(var ,(declare-variable! unit (part-stem statement suffix) :type type))))
    (list variable (new-assignment variable value))))

(defun with-parts-spelled (unit loop choose spell)
  "LOOP, in a list, with the `named-parts` that CHOOSE returns for each statement."
  (let within ((body (list loop)))
    (append-map (lambda (statement)
                  (named-parts unit (map-blocks within statement) (nameable-parts unit statement choose) spell))
                body)))

(defun nameable-parts (unit statement choose)
  "Those of the parts that CHOOSE returns for STATEMENT that are `nameable?`, each after all that hold it."
  (filter (partial nameable? unit statement)
          (reverse (unique (reverse (choose statement))))))

(defun naming-parts-obstacle (unit loop choose)
  "Why no part that CHOOSE returns for a statement of LOOP can be named, or nil."
  (or (rewriting-obstacle unit loop)
      (and (not (any (lambda (statement) (nameable-parts unit statement choose)) (statements-inside loop)))
           (refuse unit loop 'shape "no part of an expression is to be named"))))

(defreordering name-parts (unit loop choose)
  "Compute the parts that the function CHOOSE returns for each statement of LOOP by assignments before that."
  :carries all
  :obstacle naming-parts-obstacle
  :rewrite (lambda (unit loop choose)
             (with-parts-spelled unit loop choose
                                 (lambda (statement part type)
                                   (part-variable! unit statement 'part type (strip-parentheses part))))))

(define +rounding-constants+ '(((real 4) "0.49999997" "1e9" 4) ((real 8) "0.49999999999999994d0" "1d18" 8))
  "For each type: the number just below a half, a number from which all are whole, and a kind of integer to hold that.")

(defun roundings (unit statement)
  "The calls of NINT, ANINT, AINT, FLOOR and CEILING in STATEMENT that can be respelled."
  (filter (match-lambda (`(intrinsic ,(or 'nint 'idnint 'anint 'dnint 'aint 'dint 'floor 'ceiling) ,operand)
                         (assoc (expression-type unit operand) +rounding-constants+))
                        (_ nil))
          (statement-parts statement)))

(defun spelled-rounding (unit statement `(intrinsic ,name ,operand) _)
  "(VALUE SETTER...) that come to the same bits as this rounding of OPERAND."
  (let* ((`(,real ,half ,large ,kind) (assoc (expression-type unit operand) +rounding-constants+))
         (half `(literal ,real ,half nil))
         (`(,exact ,setter) (part-variable! unit statement 'exact real
                                            (strip-parentheses (argument-value operand)))))
    (if (member name '(nint idnint))
        `((intrinsic int (+ ,exact (intrinsic sign ,half ,exact))) ,setter)
        (let* ((size `(intrinsic abs ,exact))
               (`(,small ,other) (part-variable! unit statement 'small real
                                                 `(intrinsic min ,size (literal ,real ,large nil))))
               (whole `(intrinsic int ,(if (member name '(aint dint)) small `(+ ,small ,half)) ,kind)))
          `((intrinsic sign (- ,size (paren (- ,small ,whole))) ,exact) ,setter ,other)))))

(defun spelled-floor (unit statement `(intrinsic ,name ,operand) type)
  "As `spelled-rounding`, for FLOOR and CEILING. gfortran makes branches of those, and may keep them."
  (let* ((`(,exact ,setter) (part-variable! unit statement 'exact (expression-type unit operand)
                                            (strip-parentheses (argument-value operand))))
         (`(,whole ,cut) (part-variable! unit statement 'whole type `(intrinsic int ,exact))))
    (list whole setter cut
          (new-assignment whole (if (eq? name 'floor)
                                    `(- ,whole (intrinsic merge 1 0 (> ,whole ,exact)))
                                    `(+ ,whole (intrinsic merge 1 0 (< ,whole ,exact))))))))

(defun innermost-roundings (unit statement)
  "The `roundings` of STATEMENT that hold no other."
  (let ((all (roundings unit statement)))
    (remove (lambda (node) (any (lambda (other) (occurs? other (third node))) all)) all)))

(defreordering respell-roundings (unit loop)
  "Write the `roundings` of LOOP by means of INT, which has vector instructions."
  :carries all
  :obstacle (lambda (unit loop)
              (or (naming-parts-obstacle unit loop (partial innermost-roundings unit))
                  (and (not (every (partial intrinsic-available? unit) '(int sign abs merge)))
                       (refuse unit loop 'intrinsic "an intrinsic is hidden"))))
  :rewrite (lambda (unit loop)
             (with-parts-spelled unit loop (partial innermost-roundings unit)
                                 (lambda (statement part type)
                                   ((if (member (second part) '(floor ceiling)) spelled-floor spelled-rounding)
                                    unit statement part type)))))

(defun enclosing-merge? (unit part)
  "Whether PART is a MERGE of real arithmetic in parentheses, for which gfortran has no masked vector form."
  (when-let (`(intrinsic merge . ,(and operands `(,a ,b ,_))) part)
    (and (contains-node? '(paren) (list a b)) (eq? (type-class (expression-type unit part)) 'real)
         (not (assoc 'keyword (filter pair? operands))) (not (calls-procedure? part)))))

(defun enclosing-merges (unit statement)
  "The parts of STATEMENT that are an `enclosing-merge?`."
  (filter (partial enclosing-merge? unit) (statement-parts statement)))

(defun spelled-merge (unit statement `(intrinsic ,_ ,a ,b ,test) type)
  "(VARIABLE IF) for this MERGE of TYPE in STATEMENT."
  (let ((`(,chosen ,setter) (part-variable! unit statement 'chosen type (strip-parentheses a))))
    (list chosen (new-if test (list setter) (list (new-assignment chosen (strip-parentheses b)))))))

(defreordering respell-merges (unit loop)
  "Write the `enclosing-merges` of LOOP as IFs, whose terms can then be named."
  :carries all
  :obstacle (lambda (unit loop) (naming-parts-obstacle unit loop (partial enclosing-merges unit)))
  :rewrite (lambda (unit loop)
             (with-parts-spelled unit loop (partial enclosing-merges unit) (partial spelled-merge unit))))

(defun starts-afresh? (name statement)
  "Whether STATEMENT plainly sets the scalar NAME without reading it."
  (match statement
    (`(assign ,_ (var ,target) ,value) (and (eq? target name) (not (mentions? value name))))
    (`(intrinsic-call ,_ random_number (var ,target)) (eq? target name))
    (_ nil)))

(defun reused-temporaries (unit loop names)
  "Those of the scalars NAMES that serve several ends, one after another, in each iteration of LOOP."
  (filter (lambda (name)
            (when-let (variable (and (> (count (partial starts-afresh? name) (loop-body loop)) 1)
                                     (find-variable unit name)))
              (and (plain-scalar? variable) (only-plain-uses? unit loop variable) (temporary-of? unit loop variable))))
          names))

(defun renamed-afresh (unit body name)
  "BODY with a new variable for NAME from each statement on, but the first, that `starts-afresh?`."
  (let ((current nil))
    (map (lambda (statement)
           (when (starts-afresh? name statement)
             (set! current (if current (declare-variable! unit (display-name name) :like name) name)))
           (if current (substitute `(((var ,name) (var ,current))) statement) statement))
         body)))

(defreordering rename-temporaries (unit loop names)
  "Give each use of the `reused-temporaries` of LOOP among NAMES a variable of its own."
  :carries all
  :obstacle (lambda (unit loop names)
              (if (reused-temporaries unit loop names)
                  (shape-obstacle unit loop)
                  (refuse unit loop 'shape "no temporary is used again")))
  :rewrite (lambda (unit loop names)
             (list (loop-with loop :body (fold (partial renamed-afresh unit) (loop-body loop)
                                               (reused-temporaries unit loop names))))))

(defreordering name-bounds (unit loop)
  "Keep in scalars the bounds of LOOP that are read from arrays, as those of a list of neighbours are."
  :carries all
  :obstacle (lambda (unit loop)
              (or (rewriting-obstacle unit loop)
                  (and (or (safe-bounds? unit loop) (not (literal-step loop)))
                       (refuse unit loop 'loop-control "it has no bound to name"))))
  :rewrite (lambda (unit loop)
             (let* ((named (lambda (bound suffix)
                             (if (testable-trips? unit bound)
                                 (list bound)
                                 (let ((end `(var ,(declare-index! unit (str (display-name (loop-index loop)) suffix)
                                                                   (make-loop-role :kind 'bounds
                                                                                   :subject (loop-index loop))))))
                                   (list end (new-assignment end bound))))))
                    (`((,from . ,before) (,to . ,after)) (map named (take (loop-control loop) 2) '("_first" "_last"))))
               `(,@before ,@after ,(loop-with loop :from from :to to)))))
