;;; Symbolic values. A value is a polynomial whose atoms never change their meaning, unlike
;;; variables:
;;;
;;;   (entry NAME)              what NAME held when the unit was entered
;;;   (unknown DEPTH N NAME)    some value, fixed during an iteration of the loop at DEPTH
;;;   (other DEPTH N NAME)      that value in a second iteration
;;;   (term KIND OPERAND...)    a function of other values
;;;   (dim PART K)              subscript K, in part PART, of the element under discussion

(define +arbitrary-depth+ 1000000 "The depth of a value that may differ at each use.")
(define +largest-coefficient+ 16777216 "A product past this may be meant to wrap round, so it is not followed.")
(define +largest-value+ 24 "A value with more atoms than this is forgotten.")
(define *last-unknown* 0 "The number given to an unknown last.")

(defun new-unknown (depth name)
  "A value about which nothing is known, except that it is fixed during an iteration at DEPTH."
  (poly-atom `(unknown ,depth ,(inc! *last-unknown*) ,name)))

(defun arbitrary-value ()
  "A value that may be different at each use."
  (new-unknown +arbitrary-depth+ nil))

(defun term-value (kind . operands)
  "The value that is the function KIND of OPERANDS."
  (poly-atom `(term ,kind ,@operands)))

(defun at-least (a b) "The constraint A >= B on polynomials." `(>= ,(poly- a b)))
(defun at-most (a b) "The constraint A <= B on polynomials." `(>= ,(poly- b a)))
(defun greater (a b) "The constraint A > B on polynomials." `(>= ,(poly- a b 1)))
(defun equated (a b) "The constraint A = B on polynomials." `(= ,(poly- a b)))

(defun poly-magnitude (poly)
  "The largest coefficient of POLY, without its sign."
  (if (integer? poly)
      (abs poly)
      (apply max (abs (poly-constant poly)) (map (lambda (term) (abs (car term))) (poly-terms poly)))))

(defun product-value (a b)
  "A times B, left unexpanded where that would be large."
  (if (and (< (* 1.0 (poly-magnitude a) (poly-magnitude b))
              (if (and (integer? a) (integer? b)) 1e12 +largest-coefficient+))
           (<= (* (length (poly-terms a)) (length (poly-terms b))) 16))
      (poly* a b)
      (term-value 'product a b)))

(defun quotient-value (a b)
  "A divided by B, truncated."
  (cond ((or (not (integer? b)) (zero? b)) (term-value 'ratio a b))
        ((integer? a) (quotient a b))
        ((negative? b) (poly- (quotient-value a (- b))))
        ((zero? (mod (poly-content a) b)) (first (poly-divide a b)))
        (else (term-value 'quotient a b))))

(defun remainder-value (a b)
  "MOD of the values A and B."
  (if (and (integer? b) (< 0 (abs b) 65536))
      (poly- a (poly* b (quotient-value a b)))
      (term-value 'remainder a b)))

(defun extreme-value (kind a b)
  "The `max` or `min` of A and B."
  (let ((gap (poly- a b)))
    (cond ((integer? gap) (if (eq? (positive? gap) (eq? kind 'max)) a b))
          ((negative? (compare a b)) (term-value kind a b))
          (else (term-value kind b a)))))

(defun zero-test-value (poly)
  "1 when POLY is zero, else 0."
  (cond ((integer? poly) (if (zero? poly) 1 0))
        ((negative? (car (first (poly-terms poly)))) (term-value 'zero (poly- poly)))
        (else (term-value 'zero poly))))

(defun replace-atoms (f poly)
  "POLY with each atom replaced by the polynomial that F returns for it; nil if F returns nil."
  (let ((replacements (map (lambda (atom) (list atom (f atom))) (poly-atoms poly))))
    (and (every second replacements)
         (try (poly-substitute poly replacements) (catch overflow nil)))))

(defun term-definition (atom system)
  "The constraints that say what the term ATOM is, given what SYSTEM says of its operands."
  (let ((self (poly-atom atom)))
    (match atom
      (`(term max ,a ,b) (extreme-definition at-least self a b system))
      (`(term min ,a ,b) (extreme-definition at-most self a b system))
      (`(term choice . ,_) (chosen-range self (merge-ways atom system)))
      (`(term quotient ,a ,divisor) (quotient-definition (poly- a (poly* divisor self)) a divisor system))
      (`(term remainder ,a ,b)
       (append (and (implies? system (greater b 0))
                    (list (greater b self) (if (implies? system `(>= ,a)) `(>= ,self) (greater self (poly- b)))))
               (and (occurs? `(term ratio ,a ,b) system)
                    (list (equated a (poly+ self (product-value b (term-value 'ratio a b))))))))
      (`(term modulo ,a ,(? integer? b))
       (and (< 1 b 65536)
            (list `(>= ,self) (greater b self) (equated a (poly+ self (poly* b (quotient-value (poly- a self) b)))))))
      (`(term ratio ,a ,b)
       (and (implies? system (greater b 0)) (implies? system `(>= ,a))
            (list `(>= ,self) (at-most self a))))
      (`(term ,(or 'zero 'truth) . ,_) (list `(>= ,self) (at-most self 1)))
      (_ nil))))

(defun extreme-definition (beyond self a b system)
  "Constraints that put SELF at or BEYOND A and B; an equation if SYSTEM tells which it is."
  (cond ((implies? system (beyond a b)) (list (equated self a)))
        ((implies? system (beyond b a)) (list (equated self b)))
        (else (list (beyond self a) (beyond self b)))))

(defun quotient-definition (leftover dividend divisor system)
  "Constraints on what is LEFTOVER when DIVIDEND is divided by DIVISOR."
  (if (always-multiple? dividend divisor)
      `((= ,leftover))
      (list (greater divisor leftover)
            (if (implies? system `(>= ,dividend)) `(>= ,leftover) (greater leftover (- divisor))))))

(defun always-multiple? (poly divisor)
  "Whether DIVISOR divides POLY for all values of its atoms, as 2 does i*(i+1)."
  (let ((atoms (poly-atoms poly)))
    (and (<= divisor 6) (<= (length atoms) 3)
         (if atoms
             (every (lambda (residue)
                      (always-multiple? (poly-substitute poly `((,(first atoms) ,residue))) divisor))
                    (range divisor))
             (zero? (mod poly divisor))))))

(defun with-definitions (system &optional (about system))
  "SYSTEM with the definitions of the terms in the tree ABOUT."
  (fold (lambda (system atom) (append (term-definition atom system) system))
        system
        (unique (reverse (collect-nodes '(term) about)))))

(defun range-system (value low high)
  "The system that keeps VALUE from LOW to HIGH, either of which may be nil."
  (append (and low (list (at-least value low))) (and high (list (at-most value high)))))

(defun extent-value (`(,lower ,upper))
  "How many values lie from LOWER to UPPER, or nil if either is not known."
  (and lower upper (poly+ (poly- upper lower) 1)))
