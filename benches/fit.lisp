;;; telaio run benches/fit.lisp PROGRAM.f90...
;;; Fit the constants of `predicted-cycles` to the timed candidates of every other program, and judge them on the rest.

(load "candidates.lisp")

(defmacro adjustable (&rest names)
  "(NAME READ WRITE) for each of the library's constants NAMES."
  `(list ,@(map (lambda (name) `(list ',name (lambda () (internal ,name)) (lambda (new) (set! (internal ,name) new))))
                names)))

(define +constants+
  (adjustable +operations-per-cycle+ +loads-per-cycle+ +stores-per-cycle+ +divider-cycles+ +gather-cost+ +held-share+
              +vector-loop-cycles+ +guess-cycles+ +fork-cycles+ +page-cycles+ +bandwidths+ +write-back+
              +unhidden-share+))

(define +factors+ '(0.67 1.5) "What a constant is multiplied by in one step of the fit.")
(define +least-improvement+ 0.97 "A step is taken if it brings the loss down to this share.")

(defun loss (nests)
  "How badly the model ranks NESTS. A pair costs the time that a wrong choice loses, times a smooth step from 0 to 1."
  (sum (map (lambda (`((,faster ,short) (,slower ,long))) (/ (- 1 (/ short long)) (1+ (expt (/ slower faster) 4))))
            (append-map (compose clear-pairs predictions) nests))))

(defun scaled (factor value)
  "VALUE, a number or a list of them, times FACTOR."
  (if (pair? value) (map (partial * factor) value) (* factor value)))

(defun fit-constant (nests before `(,name ,read ,write))
  "Move one constant for as long as that lowers the loss on NESTS from BEFORE, and return the new loss."
  (let* ((value (read))
         (`(,after ,new) (min-by first (map (lambda (factor)
                                              (write (scaled factor value))
                                              (list (loss nests) (read)))
                                            +factors+))))
    (cond ((< after (* +least-improvement+ before))
           (println name ": " value " -> " new ", loss " (decimal before 2) " -> " (decimal after 2))
           (write new)
           (fit-constant nests after (list name read write)))
          (else (write value) before))))

(let* ((programs (map-indexed (lambda (k path) (list (even? k) (timed-nests path))) *arguments*))
       (`(,fitted ,held-out) (map (partial append-map second) (partition first programs)))
       (report (lambda (title)
                 (dolist (`(,name ,nests) `(("fitted" ,fitted) ("held-out" ,held-out)))
                   (println title ", " name " programs: loss " (decimal (loss nests) 2))
                   (report-ranking nests)))))
  (report "before")
  (fold (partial fit-constant fitted) (loss fitted) +constants+)
  (report "after"))
