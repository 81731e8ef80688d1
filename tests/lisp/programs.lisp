;;; Random programs: routines with one random nest each, and a main program that calls them at sizes
;;; 0, 1 and others that are no multiple of any tile.

(use-internal strip-mine-aligned attempt)

(load "tests/lisp/support.lisp")

(defun subscript (indices)
  "A subscript near one of INDICES."
  (let ((index (apply pick (append indices indices '(1)))))
    (pick index index index index (str index "+1") (str index "-1"))))

(defun element (indices names)
  "An element of one of the arrays NAMES."
  (let ((name (apply pick names)))
    (if (member name '(x w))
        (format "~a(~a)" name (subscript indices))
        (format "~a(~a,~a)" name (subscript indices) (subscript indices)))))

(defun assignment (indices)
  "One or two statements. All values stay positive and moderate, so rounding errors stay small."
  (let ((target (element indices '(a a b x))) (source (lambda () (element indices '(a b c c c x))))
        (fixed (lambda () (element indices '(c)))))
    (pick (format "~a = 0.5d0*(~a + ~a)" target (source) (source))
          (format "~a = ~a + ~a*~a" target target (fixed) (fixed))
          (format "~a = ~a + ~a*~a" target target (fixed) (fixed))
          (format "t = ~a*~a~%~a = 0.3d0*(t + ~a)" (source) (fixed) target (source))
          (format "total = total + ~a" (source))
          (format "if (n > 5) ~a = ~a" target (source)))))

(defun loop-text (indices body)
  "A loop within INDICES around what the function BODY gives."
  (let* ((index (nth (length indices) '(i j k)))
         (outer (if indices (apply pick indices) 1))
         (ends (pick '(1 n) '(1 n) '(1 n) '(1 m) '(2 n) (list outer 'n) (list 1 outer))))
    (lines (if (zero? (below 7))
               (format "do ~a = ~a, -1" index (join (reverse ends) ", "))
               (format "do ~a = ~a" index (join ends ", ")))
           (body (append indices (list index)))
           "end do")))

(defun body-text (indices)
  "Statements within the loops INDICES."
  (lines (several (pick 1 1 1 2)
                  (lambda ()
                    (match (if (< (length indices) 3) (below 8) 7)
                      ((or 0 1 2 3) (loop-text indices body-text))
                      (4 (lines "s = 0"
                                (loop-text indices (lambda (inner) (format "s = s + ~a*~a" (element inner '(c))
                                                                           (element inner '(c)))))
                                (format "~a = s" (element indices '(a b x)))))
                      (5 (let ((index (nth (length indices) '(i j k))) (inner (take '(i j k) (1+ (length indices)))))
                           (lines (format "do ~a = 1, n~%w(~a) = ~a~%end do" index index (element inner '(a b c)))
                                  (format "do ~a = 2, n~%~a = 0.5d0*(w(~a) + w(~a-1))~%end do" index
                                          (element inner '(a b)) index index))))
                      (_ (assignment indices)))))))

(defun routine-text (number)
  "The routine NUMBER."
  (lines (format "subroutine s~a(n, m, a, b, c, x, total)" number)
         "real(8) a(-1:40,-1:40), b(-1:40,-1:40), c(-1:40,-1:40), x(-1:40), w(-1:40), s, t"
         "real(8), intent(inout) :: total"
         (loop-text nil body-text)
         "end"))

(defun program-text (routines sizes)
  "A main program that prints what each of so many ROUTINES leaves, for each of SIZES."
  (lines "program main"
         "real(8) a(-1:40,-1:40), b(-1:40,-1:40), c(-1:40,-1:40), x(-1:40), total"
         (format "integer :: sizes(~a) = [~a]" (length sizes) (join sizes ", "))
         "do k = 1, size(sizes)"
         (map (lambda (number) (format "call fill~%call s~a(sizes(k), sizes(k)/2 + 1, a, b, c, x, total)~%call show(~a)"
                                       number number))
              (range routines))
         "end do"
         "contains"
         "subroutine fill\ninteger i, j\ntotal = 0\n!$telaio serial\ndo j = -1, sizes(k) + 2\n!$telaio serial\ndo i = -1, sizes(k) + 2"
         "a(i,j) = 1 + mod(3*i + 7*j + 20, 11)/11d0\nb(i,j) = 1 + mod(5*i + j + 20, 13)/13d0\nc(i,j) = 0.1d0 + mod(i + 4*j + 20, 7)/9d0"
         "end do\nx(j) = 1 + j/50d0\nend do\nend subroutine"
         "subroutine show(number)\ninteger i, j\nreal(8) check\ncheck = total\n!$telaio serial\ndo j = -1, sizes(k) + 2\n!$telaio serial\ndo i = -1, sizes(k) + 2"
         "check = check + a(i,j)*(3 + mod(i + 5*j + 9, 17)) + b(i,j)*(2 + mod(7*i + j + 9, 19))\nend do\ncheck = check + x(j)*(j + 3)\nend do"
         "print '(2i4, es26.17)', number, sizes(k), check\nend subroutine"
         "end"
         (map routine-text (range routines))))

(define applied (make-table))

(defun random-transformation (unit)
  "UNIT after one random transformation, if that is not refused."
  (let* ((loop (apply pick (unit-loops unit)))
         (`(,name . ,arguments)
          (pick '(interchange) '(reverse-loop) `(skew ,(between -1 2))
                `(unimodular ,(pick '((1 1) (0 1)) '((2 1) (1 1)) '((0 1) (-1 0)) '((1 0 1) (0 0 1) (0 1 0))))
                `(permute ,(apply pick (permutations '(i j k))))
                `(,(pick 'strip-mine 'strip-mine-aligned) ,(between 2 5))
                `(tile ,(several (between 2 3) (lambda () (between 2 6))))
                '(sink all) '(sink all) `(unroll ,(between 2 3))
                `(unroll-and-jam ,(between 2 3)) `(unroll-and-jam 2) '(distribute) '(fuse)
                `(expand ,(pick 's 't 'w)) `(pack-array ,(pick 'a 'b 'c)) '(replace-scalars) '(merge-updates)
                `(peel ,(pick 'first 'last))
                `(split-loop ,(pick 3 '(var m))) '(unswitch) '(normalize) '(collapse)
                `(time-tile ,(between 1 3) ,(between 2 5))
                `(pipeline ,(between 1 3) ,(between 2 5)))))
    (or (when-let (result (and (< (length (unit-statements unit)) 40)
                               (attempt (lambda () (apply (eval name) unit loop arguments)))))
          (assert (not (unit-problem result)) "~a: ~a" name (unit-problem result))
          (table-set! applied name (1+ (table-ref applied name 0)))
          (unit-with result :history (cons (cons name arguments) (unit-ref unit :history))))
        unit)))

(defun transformed (unit)
  "UNIT after random transformations, or after the phases in their own order or in any, or after both."
  (let ((by-hand (lambda (unit) (fold (lambda (unit _) (if (> (length (unit-ref unit :history)) 2)
                                                           unit
                                                           (random-transformation unit)))
                                      unit (range 10)))))
    (if (eq? (unit-kind unit) 'subroutine)
        (match (below 5)
          (0 (run-phases unit))
          (2 (run-phases unit
                         (several 7 (lambda () (apply pick (append '(thread restructure)
                                                                   (without 'threadprivate (phase-names))))))))
          (1 (run-phases (by-hand unit) '(thread vectorize join-regions)))
          (_ (by-hand unit)))
        unit)))
