;;; What the analyses say of threading a random loop holds when its iterations are run through, at many sizes.

(use-internal find-variable first-carried-conflict guard-conditions guarded-sharings loop-sharings sharing-kind
              sharing-variable variable-accesses variable-name variable-shape)

(load "tests/lisp/support.lisp")

;; The dummies a, b, v, u and s are needed afterwards; the locals w, t and p are not. Only tests read x.
(define +declarations+
  (lines "integer n, m, inc, k, p, x(-999:999)"
         "real a(-999:999), b(-999:999, -999:999), v(-999:999), w(-999:999), s, t, u"
         "w = 0\nt = 0\np = 0"))

(defun subscript (indices)
  "A random subscript in INDICES, of which the first belongs to the judged loop."
  (let ((i (first indices)) (j (last indices)))
    (pick i i i j (format "~a + ~a" i (pick 1 2 'k 'k 'n)) (format "~a*~a + ~a" (pick 2 3 -2) i (below 3))
          (format "~a + (~a - 1)*~a" j i (pick 'm 'm 'k 4)) (format "1 + ~a*inc" i) (format "n + 1 - ~a" i)
          (pick 1 'n 'p (format "~a/2" i) (format "min(~a, m)" i)))))

(defun test-text (indices)
  "A random condition on INDICES, on the sizes, or on data."
  (pick (format "x(~a) > 0" (first indices)) (format "x(~a) > 0" (last indices)) "k > 0" "k >= n" "m > 0"
        (format "~a ~a ~a" (first indices) (pick "==" ">" "<=" "/=") (pick 1 2 'n 'k (last indices)))))

(defun header (index outer)
  "A random DO statement for INDEX, within a loop over OUTER or at the top."
  (format "do ~a = ~a" index
          (if outer
              (pick "1, m" "1, m" "1, m" "2, m" "1, 3" "m, 1, -1" "1, m, 2" (format "1, ~a" outer))
              (pick "1, n" "1, n" "1, n" "2, n - 1" "n, 1, -1" "1, n, 2" "n, 1, -3" "1, n, inc" "n, k, inc" "1, 4"))))

(defun work-text (indices)
  "Loops that fill some of a work array and read some of it."
  (let ((array (pick 'w 'v)) (index (nth (length indices) '(i j l))))
    (lines (header index (first indices)) (format "~a(~a) = 1" array index) "end do"
           (header index (first indices))
           (format "b(~a, i) = ~a(~a)" index array (pick index index index 1 (str index " - 1")))
           "end do")))

(defun statement-text (indices)
  "One random statement, or a few that belong together, within loops over INDICES."
  (let ((element (lambda () (if (zero? (below 3))
                                (format "b(~a, ~a)" (subscript indices) (subscript indices))
                                (format "a(~a)" (subscript indices)))))
        (scalar (pick 't 'u))
        (room? (< (length indices) 3)))
    (match (below 12)
      ((or 0 1) :when room? (loop-text indices))
      ((or 2 3) :when room? (work-text indices))
      ((or 4 5) (lines (format "if (~a) then" (test-text indices)) (statement-text indices)
                       (and (zero? (below 3)) (list "else" (statement-text indices))) "end if"))
      (6 (format "~a = 1~%~a = ~a" scalar (element) scalar))
      (7 (pick (format "~a = 2" scalar) (format "~a = ~a" (element) (pick scalar 's))
               (format "p = ~a" (pick "2*i" "i + k" "i*m"))))
      (8 (let ((total (pick 's 's (format "v(~a)" (subscript indices))))) (format "~a = ~a + 1" total total)))
      (_ (format "~a = 1 - ~a" (element) (pick (element) 1))))))

(defun loop-text (indices)
  "A random loop within the loops INDICES."
  (let ((index (nth (length indices) '(i j l))))
    (lines (header index (first indices))
           (several (pick 1 1 2) (lambda () (statement-text (append indices (list index)))))
           "end do")))

(defun evaluated (values expression)
  "The number or truth of EXPRESSION, where the table VALUES holds the integers."
  (let ((value (partial evaluated values)))
    (match expression
      ((? number?) expression)
      (`(var ,name) (table-ref values name))
      (`(element x ,at) (- (mod (* (+ (value at) 3) (table-ref values 'pattern)) 5) 1))
      (`(literal ,_ ,text ,integer) (or integer (string->number (string-replace text "d" "e"))))
      (`(,(or 'paren 'pos) ,inner) (value inner))
      (`(intrinsic ,(or 'int 'dble 'real) ,inner . ,_) (value inner))
      (`(intrinsic ,(and name (or 'min 'max 'abs)) . ,operands) (apply (eval name) (map value operands)))
      (`(neg ,inner) (- (value inner)))
      (`(/ ,a ,b) (quotient (value a) (value b)))
      (`(== ,a ,b) (= (value a) (value b)))
      (`(and ,a ,b) (and (value a) (value b)))
      (`(or ,a ,b) (or (value a) (value b)))
      (`(,operator ,a ,b) ((eval operator) (value a) (value b))))))

(defun cells (values tree)
  "The (NAME SUBSCRIPT...) of each datum that TREE names."
  (filter-map (match-lambda (`(var ,(and name (or 's 't 'u 'p))) (list name))
                            (`(element ,(and name (or 'a 'b 'v 'w)) . ,at)
                             (cons name (map (partial evaluated values) at)))
                            (_ nil))
              (collect-nodes '(var element) tree)))

(defun run-iterations (values loop)
  "For each iteration of LOOP, its accesses in order, as (HOW CELL). HOW is `read`, `write` or `add`."
  (let ((`(,from ,to ,step) (map (partial evaluated values) (loop-control loop))))
    (map (lambda (count)
           (table-set! values (loop-index loop) (+ from (* count step)))
           (run-body values (loop-body loop)))
         (range (max 0 (quotient (+ (- to from) step) step))))))

(defun run-body (values body)
  "The accesses that the statements BODY make, in order."
  (let ((reads (lambda (tree) (map (partial list 'read) (cells values tree)))))
    (append-map (match-lambda
                 (`(if ,_ ,_ ,test ,then ,otherwise) (run-body values (if (evaluated values test) then otherwise)))
                 (`(assign ,_ ,target ,value)
                  (let ((`(,cell . ,in-subscripts) (cells values target))
                        (adds? (equal? value `(+ ,target 1))))
                    (when (equal? cell '(p)) (table-set! values 'p (evaluated values value)))
                    (append (map (partial list 'read) in-subscripts)
                            (if adds? `((add ,cell)) `(,@(reads value) (write ,cell))))))
                 (loop (flatten-once (run-iterations values loop))))
                body)))

(defun stored (accesses)
  "The set of cells that ACCESSES change."
  (list->set (map second (remove (lambda (`(,how ,_)) (eq? how 'read)) accesses))))

(defun exposed (accesses)
  "The set of cells whose old value ACCESSES use."
  (list->set (filter-map (lambda (`(,cell (,how ,_) . ,_)) (and (not (eq? how 'write)) cell))
                         (group-by second accesses))))

(defun meets-earlier? (earlier later iterations)
  "Whether the cells that LATER gives for one of ITERATIONS meet those that EARLIER gives for one before it."
  (let ((before empty-set))
    (any (lambda (accesses)
           (let ((common (set-intersection before (later accesses))))
             (set! before (set-union before (earlier accesses)))
             (positive? (set-size common))))
         iterations)))

(defun conflict? (iterations)
  "Whether one of ITERATIONS changes a cell that another touches."
  (let ((touched (lambda (accesses) (list->set (map second accesses)))))
    (or (meets-earlier? stored touched iterations) (meets-earlier? touched stored iterations))))

(defun sharing-holds? (kind name iterations)
  "Whether threads can share NAME, which ITERATIONS access, in the way KIND."
  (let* ((all (flatten-once iterations))
         (lost (lambda (kept) (and (not (member name '(w t p)))
                                   (positive? (set-size (set-difference (stored all) kept))))))
         (flows? (meets-earlier? stored exposed iterations)))
    (match kind
      (nil (zero? (set-size (stored all))))
      ('shared (not (conflict? iterations)))
      ('reduction (every (lambda (`(,how ,_)) (eq? how 'add)) all))
      ('private (and (every (compose zero? set-size exposed) iterations) (not (lost empty-set))))
      ('firstprivate (not (or flows? (lost empty-set))))
      ('lastprivate (not (or flows? (lost (stored (last iterations)))))))))

(define seen (make-table))
(defun tally! (what) "Count one more check of WHAT." (table-set! seen what (1+ (table-ref seen what 0))))

(defun random-sizes ()
  "A table of values for the integer dummies."
  (let ((values (make-table)))
    (dolist (`(,name ,value) `((n ,(pick 0 1 2 3 5 6 9)) (m ,(pick 0 1 2 3 4)) (inc ,(pick 1 2 -1 -2 3))
                               (k ,(pick 0 1 -1 2 4 5 9 -9)) (p 0) (pattern ,(below 5))))
      (table-set! values name value))
    values))

(defun check-at (unit loop values)
  "Signal an error unless all that is said of LOOP holds for VALUES."
  (let* ((sizes (table->list values))
         (guarded (guarded-sharings unit loop))
         (passes? (and guarded (every (partial evaluated values) (guard-conditions unit loop (second guarded)))))
         (sharings (if (loop-parallel? unit loop) (list (loop-sharings unit loop)) (and passes? guarded)))
         (iterations (run-iterations values loop)))
    (when (second guarded) (tally! (if passes? 'guard-passes 'guard-fails)))
    (dolist (name '(a b v w s t u p))
      (let ((own (map (partial filter (lambda (`(,_ (,of . ,_))) (eq? of name))) iterations))
            (variable (find-variable unit name)))
        (when (and (variable-shape variable) (conflict? own))
          (tally! 'conflict)
          (assert (first-carried-conflict unit loop (variable-accesses unit loop variable))
                  "a conflict on ~a is missed at ~s in~%~a" name sizes (fortran-text unit)))
        (when sharings
          (let* ((sharing (find (lambda (sharing) (eq? (variable-name (sharing-variable sharing)) name))
                                (first sharings)))
                 (kind (and sharing (sharing-kind sharing))))
            (when kind (tally! kind))
            (assert (sharing-holds? kind name own)
                    "~a cannot be ~a at ~s in~%~a" name kind sizes (fortran-text unit))))))))

(defun random-routine (number)
  "The subroutine NUMBER, with one random loop."
  (lines (format "subroutine s~a(n, m, inc, k, x, a, b, v, s, u)" number) +declarations+ (loop-text nil) "end"))

(in-batches 100 (lambda (size)
                  (dolist (unit (load-text (lines (map random-routine (range size)))))
                    (dotimes (_ 10) (check-at unit (first (unit-loops unit)) (random-sizes))))))
(dolist (what '(conflict shared reduction private firstprivate lastprivate guard-passes guard-fails))
  (assert (table-ref seen what) "no loop had ~a" what))
(println *count* " loops; " (table->list seen))
