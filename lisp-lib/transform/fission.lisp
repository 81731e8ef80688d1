;;; Fission by strips: the statements of a loop over one strip go to several loops, so that those which can use vectors
;;; are rid of those which cannot. What passes from one loop to the next is kept in buffers as long as the strip.

(defun statement-position (unit loop statement)
  "The position in the body of LOOP of STATEMENT, or of the statement that holds it."
  (position (partial same-statement? (owning-statement unit loop statement)) (loop-body loop)))

(defun draws-random-numbers? (hazard)
  "Whether HAZARD is only that of the generator of random numbers."
  (and (eq? (hazard-kind hazard) 'state) (eq? (hazard-variable hazard) 'random_number)))

(defun other-hazard (unit loop)
  "A refusal for a hazard in LOOP other than that it draws random numbers, or nil."
  (any (lambda (statement)
         (when-let (hazard (find (complement draws-random-numbers?) (statement-hazards unit statement)))
           (hazard-refusal unit statement hazard)))
       (and (hazard-within unit loop) (running-statements (list loop)))))

(defun fission-shape-obstacle (unit loop)
  "Why no statement of LOOP can go to another loop, whatever it reads and writes; or nil."
  (or (shape-obstacle unit loop) (other-hazard unit loop)
      (and (null? (loop-body loop)) (refuse unit loop 'shape "it holds no statement"))
      (and (reshapings-within unit loop) (refuse unit loop 'allocation "it may allocate an array again"))
      (any (partial control-obstacle unit) (rest (nest-loops loop)))))

(defanalysis statement-edges (unit loop)
  "Each (FROM TO) for the positions of two statements of LOOP such that no loop for TO may come before that for FROM,
once the temporaries of LOOP are expanded."
  (let* ((place (partial statement-position unit loop))
         (temporaries (iteration-temporaries unit loop))
         (drawing (map place (filter (partial hazard-within unit) (loop-body loop))))
         (edges (lambda (variable)
                  (let ((uses (unique (map (lambda (use) (list (place (first use)) (and (write-use? use) t)))
                                           (variable-uses unit loop variable)))))
                    (cond ((and (null? (rest (unique (map first uses)))) (not (used-aliases unit loop variable))) nil)
                          ((or (only-an-index? unit loop variable) (scalar-reduction? unit loop variable)) nil)
                          ((member variable temporaries)
                           (filter-map (lambda (`((,a ,a-writes?) (,b ,b-writes?)))
                                         (and (or a-writes? b-writes?) (list (min a b) (max a b))))
                                       (pairs-of uses)))
                          (else (map (lambda (dependence)
                                       (map (compose place access-statement)
                                            (list (dependence-source dependence) (dependence-sink dependence))))
                                     (variable-dependences unit loop variable))))))))
    (unique (append (append-map (lambda (pair) (list pair (reverse pair))) (pairs-of drawing))
                    (append-map edges (written-variables unit loop))))))

(defun fission-pieces (loop stages)
  "The statements of LOOP by their STAGES, which has a number for each."
  (map (lambda (`(,_ . ,entries)) (map second entries))
       (sort-by first (group-by first (zip stages (loop-body loop))))))

(defun passing-temporaries (unit loop pieces)
  "The temporaries of LOOP whose values may pass from one of the lists of statements PIECES to another."
  (filter (lambda (variable)
            (let* ((name (variable-name variable))
                   (users (filter (lambda (piece) (mentions? piece name)) pieces)))
              (not (or (null? (rest users)) (only-an-index? unit loop variable)
                       (and (plain-scalar? variable) (every (partial set-before-use? name) users))))))
          (iteration-temporaries unit loop)))

(defun fission-obstacle (unit loop stages)
  "Why the statements of LOOP cannot go to loops that run in the order of STAGES, or nil."
  (or (fission-shape-obstacle unit loop)
      (when-let (`(,from ,to) (find (lambda (`(,from ,to)) (> (nth from stages) (nth to stages)))
                                    (statement-edges unit loop)))
        (refuse unit (nth to (loop-body loop)) 'dependence "this statement cannot go to an earlier loop than the other"
                :other (nth from (loop-body loop))))
      (any (lambda (variable) (or (expansion-obstacle unit loop variable) (expansion-size-obstacle unit loop variable)))
           (passing-temporaries unit loop (fission-pieces loop stages)))))

(defreordering fission (unit loop stages)
  "Give the statements of LOOP that have the same number in STAGES a loop of their own."
  :obstacle fission-obstacle
  :rewrite (lambda (unit loop stages)
             (let* ((pieces (fission-pieces loop stages))
                    (expanded (fold (lambda (pieces variable) (expanded-body unit loop variable nil pieces))
                                    pieces (passing-temporaries unit loop pieces))))
               (map (partial loop-copy loop) expanded))))

(defun cut-branch-obstacle (unit loop choose)
  "Why no branch of LOOP can be cut as CHOOSE says, or nil."
  (or (shape-obstacle unit loop)
      (and (not (and (any (partial branch-cut choose) (loop-body loop)) (intrinsic-available? unit 'merge)))
           (refuse unit loop 'shape "no branch is to be cut"))))

(defun branch-cut (choose statement)
  "The lists of statements that CHOOSE makes of the one branch of STATEMENT, or nil."
  (match statement
    (`(if ,_ nil ,_ ,then nil)
     (when-let (place (choose statement)) (filter identity (list (take then place) (drop then place)))))
    (_ nil)))

(defreordering cut-branches (unit loop choose)
  "Keep the test of an IF of LOOP in a flag, and put the first statements of its branch under one IF of that and the
others under a second. The function CHOOSE returns how many are first, or nil to leave the IF alone. The flag is an
integer, since gfortran stores no vector of logical values that come from .and."
  :carries all
  :obstacle cut-branch-obstacle
  :rewrite (lambda (unit loop choose)
             (let ((cut (lambda (statement)
                          (if-let (parts (branch-cut choose statement))
                              (let ((flag `(var ,(declare-variable! unit 'taken :type +default-integer+))))
                                (cons (new-assignment flag `(intrinsic merge 1 0 ,(fourth statement)))
                                      (map (lambda (part) (new-if `(/= ,flag 0) part)) parts)))
                              (list statement)))))
               (list (loop-with loop :body (append-map cut (loop-body loop)))))))

(defun compaction-obstacle (unit loop)
  "Why the iterations of LOOP whose test holds cannot be listed first, or nil."
  (or (shape-obstacle unit loop) (step-obstacle unit loop '(1))
      (match (loop-body loop)
        (`((if ,_ ,_ ,test ,_ nil))
         :when (and (not (calls-procedure? test)) (not (contains-node? '(statement-function) test))
                    (invariant-in? unit loop (substitute `((,(loop-variable loop) 1)) test))
                    (integer? (second (range-frame (loop-first loop) (loop-last loop))))
                    (intrinsic-available? unit 'merge))
         nil)
        (_ (refuse unit loop 'shape "it is not a strip with one IF whose test it leaves alone")))))

(define +dense-eighths+ 7 "Where so many eighths of a strip pass a test, its branch is guessed well enough.")

(defun compacted-statements (unit loop)
  "A loop that counts the iterations of LOOP whose test holds. If nearly all do, LOOP follows. Otherwise one loop lists
them, and another does those."
  (let* ((`((if ,_ ,_ ,test ,then nil)) (loop-body loop))
         (stem (lambda (suffix) (str (display-name (loop-index loop)) "_" suffix)))
         (in-role (lambda (suffix kind)
                    `(var ,(declare-index! unit (stem suffix) (make-loop-role :kind kind :subject (loop-index loop))))))
         (size (second (range-frame (loop-first loop) (loop-last loop))))
         (listed (declare-variable! unit (stem 'list) :shape `((bounds 1 ,size))))
         (`(,count ,next) (map in-role '(count next) '(count listed)))
         (taken `(var ,(declare-variable! unit (stem 'taken))))
         (counting (lambda (. before)
                     (list (new-assignment count 0)
                           (loop-copy loop `(,@before
                                             ,(new-assignment count `(+ ,count (intrinsic merge 1 0 ,test))))))))
         (sparse `(,@(counting (new-assignment `(element ,listed (+ ,count 1)) (loop-variable loop)))
                   ,(new-loop (second next) 1 count 1
                              (cons (new-assignment taken `(element ,listed ,next))
                                    (substitute `((,(loop-variable loop) ,taken)) (duplicate-statements unit then)))))))
    `(,@(counting)
      ,(new-if `(> ,count ,(quotient (* size +dense-eighths+) 8)) (list loop) (list (new-if `(> ,count 0) sparse))))))

(defreordering compact (unit loop)
  "List the iterations of the strip LOOP whose test holds, and then do those. No branch is then left to be guessed."
  :obstacle compaction-obstacle :rewrite compacted-statements)
