;;; What the HTML report shows of each loop besides its verdict.

(define +largest-drawn-loop+ 20 "The dependence graph of a loop with more statements is not drawn.")

(define *measured-times* (make-table) "A table from (UNIT-KEY PATH) to what `measured-time` was given.")

(defun measured-time (unit path seconds)
  "Record for the HTML report that the outermost loop number PATH of the unit whose key is UNIT took SECONDS.

(measured-time 'no-such-unit 1 0.5) => 0.5"
  (table-set! *measured-times* (list unit path) (float seconds))
  seconds)

(defun page-details (program)
  "The `loop-details` of each loop of each unit of PROGRAM."
  (program-map program unit-details (own-units program)))

(defun unit-details (program index)
  "The `loop-details` of each loop of the unit INDEX of PROGRAM."
  (let ((unit (viewed (program-unit program index))))
    (map (partial loop-details unit) (filter any-loop? (unit-statements unit)))))

(defun last-line (unit statement)
  "The last line of UNIT's own file on which STATEMENT, or one in it, starts."
  (apply max 0 (map (partial statement-line unit)
                    (filter (lambda (inner) (equal? (statement-file unit inner) (unit-ref unit :file)))
                            (all-statements (list statement))))))

(defun loop-details (unit loop)
  "The first and last lines of the nest of LOOP, its own last line, a list of its measured time, and its
dependences, each (FROM-LINE TO-LINE CARRIED? TEXT)."
  (let ((nest (or (first (enclosing-loops unit loop)) loop))
        (path (position (partial same-statement? loop) (outer-loops (unit-body unit)))))
    (list (statement-line unit nest) (last-line unit nest) (last-line unit loop)
          (filter identity (list (and path (table-ref *measured-times* (list (unit-key unit) (1+ path))))))
          (and (do-loop? loop) (<= (length (statements-inside loop)) +largest-drawn-loop+)
               (not (contains-node? '(call function) loop)) (not (order-obstacle unit loop))
               (take (unique (map (partial dependence-details unit) (loop-dependences unit loop))) 40)))))

(defun dependence-details (unit dependence)
  "DEPENDENCE as `loop-details` lists it."
  (let ((lines (map (lambda (access) (statement-line unit (access-statement access)))
                    (list (dependence-source dependence) (dependence-sink dependence)))))
    `(,@lines ,(eq? (dependence-level dependence) 0)
      ,(format "~a from line ~a" (dependence-label dependence) (first lines)))))
