;;; Whether a system over symbolic values can hold. The solver is linear, so what follows from
;;; products and from "not equal" is spelled out for it here.

(define +most-sign-splits+ 2 "How many factors of unknown sign are split into three cases.")

(defun possible-cases (system &optional (about system))
  "Systems that between them hold all solutions of SYSTEM; nil when it provably has none.
Only the terms and products in the part ABOUT are looked into."
  (and (feasible? system)
       (let* ((leaves (delay (unique (collect-nodes '(entry unknown other) about))))
              (bears? (lambda (constraint)
                        (intersection (collect-nodes '(entry unknown other) constraint) (force leaves))))
              (`(,flags ,plain) (partition flag-constraint? (filter (partial contains-node? '(term)) system)))
              (defined (with-definitions system (filter (lambda (fact) (or (varies? 1 fact) (bears? fact))) plain)))
              (products (cofactors (append about (take defined (- (length defined) (length system))))))
              (nonzeros (unique (filter bears? (remove truth-constraint? flags)))))
         (filter (lambda (case) (or (eq? case system) (feasible? case)))
                 (map (partial sharpen-nonzeros nonzeros) (product-cases defined products +most-sign-splits+))))))

(defun flag-constraint? (constraint)
  "Whether CONSTRAINT only gives the outcome of a test."
  (matches? constraint `(= (poly ,_ (,_ (term ,(or 'truth 'zero) . ,_))))))

(defun truth-constraint? (constraint)
  "Whether CONSTRAINT only gives the outcome of a test that is not a comparison of integers."
  (matches? constraint `(= (poly ,_ (,_ (term truth . ,_))))))

(defun sharpen-nonzeros (flags system)
  "SYSTEM with each value that is known, by one of FLAGS, not to be zero kept off zero, if its sign is known."
  (fold (lambda (system constraint)
          (match constraint
            (`(= (poly 0 (1 (term zero ,value))))
             (cond ((implies? system `(>= ,value)) (cons (greater value 0) system))
                   ((implies? system (at-most value 0)) (cons (greater 0 value) system))
                   (else system)))
            (_ system)))
        system flags))

(defun cofactors (system)
  "Each (ATOM FACTOR...) such that SYSTEM holds a product of the unknown ATOM and the FACTORs."
  (unique (append-map (lambda (`(,_ ,poly))
                        (append-map (lambda (`(,_ . ,atoms))
                                      (and (rest atoms) (leading-factors atoms)))
                                    (poly-terms poly)))
                      system)))

(defun leading-factors (atoms)
  "The product ATOMS once for each of those that change most often, with that one first."
  (let* ((depths (map atom-depth atoms))
         (deepest (apply max depths)))
    (and (positive? deepest)
         (filter-map (lambda (i depth)
                       (and (= depth deepest) (cons (nth i atoms) (append (take atoms i) (drop atoms (1+ i))))))
                     (range (length atoms)) depths))))

(defun factor-sign (system atom)
  "(SIGN LEAST) if SYSTEM implies that SIGN times ATOM is at least LEAST, which is 1 or 0."
  (find (lambda (`(,sign ,least)) (implies? system (at-least (poly* sign (poly-atom atom)) least)))
        '((1 1) (-1 1) (1 0) (-1 0))))

(defun product-cases (system products splits)
  "SYSTEM with its constraints multiplied by the factors of PRODUCTS, in cases by their signs."
  (let ((unsigned (and (positive? splits)
                       (find (lambda (atom) (not (eq? (second (factor-sign system atom)) 1)))
                             (unique (append-map cdr products))))))
    (cond ((null? products) (list system))
          ((null? unsigned) (list (append (append-map (partial multiplied-constraints system)
                                                      (group-by cdr products))
                                          system)))
          (else (let ((factor (poly-atom unsigned)))
                  (append (append-map (lambda (signed) (product-cases signed products (1- splits)))
                                      (filter feasible? (list (cons (greater factor 0) system)
                                                              (cons (greater 0 factor) system))))
                          (product-cases (cons `(= ,factor) (substitute-system system `((,unsigned 0))))
                                         (remove (lambda (product) (member unsigned product)) products)
                                         (1- splits))))))))

(defun multiplied-constraints (system `(,factors . ,products))
  "The linear constraints on the leading atoms of PRODUCTS, times a nonnegative form of FACTORS."
  (let ((signs (map (partial factor-sign system) factors))
        (leading (map car products)))
    (and (every identity signs)
         (let* ((magnitude (apply poly* (map (lambda (`(,sign ,_) atom) (poly* sign (poly-atom atom))) signs factors)))
                (least (apply min (map second signs))))
           (cons (at-least magnitude least)
                 (filter-map (lambda (`(,relation ,poly))
                               (and (intersection leading (poly-atoms poly))
                                    (every (lambda (term) (null? (cddr term))) (poly-terms poly))
                                    (< (poly-magnitude poly) 1e12)
                                    (list relation (poly* poly (poly- magnitude least)))))
                             system))))))

(defun negations (constraint)
  "Constraints of which one holds exactly when CONSTRAINT does not."
  (match constraint
    (`(>= ,poly) (list (greater 0 poly)))
    (`(= ,poly) (list (greater 0 poly) (greater poly 0)))))

(defun without-atoms (system unwanted?)
  "What SYSTEM implies of the atoms for which UNWANTED? is false."
  (first (project system (filter unwanted? (system-atoms system)))))

(defun proves? (unit statement condition)
  "Whether the logical expression CONDITION certainly holds when STATEMENT starts."
  (let* ((context (statement-context unit statement))
         (denial (condition-system (condition-of unit context condition) nil)))
    (not (possible-cases (append denial (context-facts context)) denial))))
