;;; Seeded choices, and programs made from text. A script's arguments are a count and a seed.

(define *count* (string->number (first *arguments*)))
(define *state* (string->number (or (second *arguments*) "1")))

(defun below (limit)
  "The next choice from 0 to below LIMIT."
  (set! *state* (mod (* 48271 (+ *state* 11)) 2147483647))
  (mod (quotient *state* 64) limit))

(defun between (low high) "A choice from LOW to HIGH." (+ low (below (- high low -1))))
(defun pick (. choices) "One of CHOICES." (nth (below (length choices)) choices))
(defun several (count make) "COUNT results of MAKE." (map (lambda (_) (make)) (range count)))
(defun lines (. parts) "PARTS, which are strings or lists of them, on lines."
  (join (append-map (lambda (p) (if (list? p) p (list p))) parts) "\n"))

(defun load-text (text)
  "The units of the free-form program TEXT."
  (write-file "generated.f90" (str text "\n"))
  (fortran_front_end "generated.f90"))

(defun in-batches (size work)
  "Call WORK with sizes up to SIZE that add up to the count."
  (dotimes (batch (ceiling-div *count* size)) (work (min size (- *count* (* batch size))))))

(defun expect-equal (what expected got context)
  "Signal an error, with the Fortran of CONTEXT, unless GOT is EXPECTED."
  (assert (equal? expected got) "~a: expected ~s, got ~s in~%~a" what expected got (fortran-text context)))
