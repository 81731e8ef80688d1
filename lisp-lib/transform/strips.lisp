;;; Strip-mining and tiling.

(defun strip-headers (unit loop size origin)
  "(STRIPS POINTS): a loop over strips of SIZE that start at ORIGIN, and LOOP within one of them."
  (let ((start `(var ,(declare-index! unit (str (display-name (loop-index loop)) "_strip")
                                      (make-loop-role :kind 'strips :subject (loop-index loop))))))
    (list (loop-with (loop-copy loop nil) :index (second start) :from origin :step size)
          (loop-with loop :from (if (equal? origin (loop-first loop))
                                    start
                                    (maximum-of start (tidy-bound (loop-first loop))))
                     :to (minimum-of (plus start (1- size)) (tidy-bound (loop-last loop)))))))

(defun strip-obstacle (unit loop size)
  "Why LOOP cannot be cut into strips of SIZE, or nil."
  (or (shape-obstacle unit loop) (step-obstacle unit loop '(1)) (count-obstacle unit loop size 1)))

(defreordering strip-mine (unit loop size)
  "Cut LOOP into a loop over strips of SIZE iterations and a loop within one strip.

(loop-indices (strip-mine (read-unit \"examples/kernels.f90\" 'shift) 'i 64)) => (i_strip i)"
  :carries strips
  :obstacle strip-obstacle
  :rewrite (lambda (unit loop size) (wrapped-in (strip-headers unit loop size (loop-first loop)) (loop-body loop))))

(defun strip-origin (unit loop outer)
  "The least first value that LOOP has over the iterations of the loop with index OUTER around it, or nil."
  (when-let (around (find (lambda (other) (and (do-loop? other) (eq? (loop-index other) outer)))
                          (statement-ancestors unit loop)))
    (and (literal-step around) (safe-bounds? unit around) (not (header-obstacle unit around))
         (extreme-over around 'low (loop-first loop)))))

(defreordering strip-mine-across (unit loop size outer)
  "As `strip-mine`, with strips that lie at the same place in every iteration of the loop over OUTER."
  :carries strips
  :obstacle (lambda (unit loop size outer)
              (or (strip-obstacle unit loop size)
                  (and (not (strip-origin unit loop outer))
                       (refuse unit loop 'shape "its first value has no plain least"))))
  :rewrite (lambda (unit loop size outer)
             (wrapped-in (strip-headers unit loop size (strip-origin unit loop outer)) (loop-body loop))))

(defreordering strip-mine-aligned (unit loop size)
  "As `strip-mine`, with strips that start one past a multiple of SIZE. When the first value moves from one
run of LOOP to the next, a thread then keeps the same elements in its cache."
  :carries strips
  :obstacle (lambda (unit loop size)
              (or (strip-obstacle unit loop size)
                  (and (not (intrinsic-available? unit 'modulo))
                       (refuse unit loop 'intrinsic "a name of this unit hides the intrinsic modulo"))))
  :rewrite (lambda (unit loop size)
             (let ((origin (minus (loop-first loop) `(intrinsic modulo ,(minus (loop-first loop) 1) ,size))))
               (wrapped-in (strip-headers unit loop size origin) (loop-body loop)))))

(defun tile-obstacle (unit loop sizes)
  "Why the nest LOOP cannot be cut into tiles of SIZES, or nil. Tiles may run in order exactly when
no dependence points backwards along any of their loops."
  (let* ((matrix (identity-matrix (length sizes)))
         (loops (and (do-loop? loop) (band loop matrix))))
    (or (nest-obstacle unit loop)
        (band-obstacle unit loop matrix)
        (any (partial strip-obstacle unit) loops sizes)
        (and (not (every identity (flatten-once (map loop-control (enclosing-box loops)))))
             (refuse unit loop 'shape "the bounds have no plain extremes"))
        (when-let (dependence (find (lambda (dependence)
                                      (intersection '(> *) (take (dependence-directions dependence) (length sizes))))
                                    (loop-dependences unit loop :ignoring (temporaries-within unit loop (last loops)))))
          (dependence-refusal unit dependence "reverse")))))

(defun enclosing-box (loops)
  "LOOPS with bounds that hold for all values of the indices around them; nil for one that is not plain."
  (reverse (fold (lambda (outer loop)
                   (let ((widest (lambda (side bound)
                                   (fold (lambda (bound around)
                                           (and bound (loop-low around) (loop-high around)
                                                (extreme-over around side bound)))
                                         bound outer))))
                     (cons (loop-between loop (widest 'low (loop-low loop)) (widest 'high (loop-high loop))) outer)))
                 nil loops)))

(defun tiled-nest (unit loop sizes)
  "The nest LOOP in tiles of SIZES."
  (let* ((loops (take (perfect-nest loop) (length sizes)))
         (headers (map (lambda (loop box size)
                         (let ((`(,strips ,points) (strip-headers unit loop size (loop-first box))))
                           (list (loop-with strips :to (loop-last box)) points)))
                       loops (enclosing-box loops) sizes)))
    (wrapped-in (append (map first headers) (map second headers)) (loop-body (last loops)))))

(deftransformation tile (unit loop sizes)
  "Cut the perfect nest LOOP into tiles, with one of SIZES for each loop from the outermost on.

(loop-indices (tile (read-unit \"examples/kernels.f90\" 'wave) 'j '(32 32))) => (j_strip i_strip j i)"
  :obstacle tile-obstacle :rewrite tiled-nest)

(defun strip-end (unit strips)
  "The expression for the last index of a strip of the loop STRIPS, if it is used more than once."
  (let ((end (minimum-of (plus (loop-variable strips) (1- (loop-step strips))) (tidy-bound (loop-last strips)))))
    (and (> (count (partial equal? end) (collect-nodes '(intrinsic) (loop-body strips))) 1)
         (invariant-in? unit strips (loop-last strips))
         end)))

(defun with-named-end (unit strips)
  "The loop STRIPS with a variable for the end of each strip, set inside any further loops over strips."
  (let* ((end (strip-end unit strips))
         (name `(var ,(declare-variable! unit (str (display-name (strip-subject unit strips)) "_end"))))
         (headers (take-while (lambda (loop) (and (strip-loop? unit loop) (not (occurs? end (loop-control loop)))))
                              (perfect-nest strips))))
    (wrapped-in headers (cons (new-assignment name end) (substitute `((,end ,name)) (loop-body (last headers)))))))

(defreordering name-strip-end (unit loop)
  "Compute the last index of each strip of LOOP once."
  :carries all
  :obstacle (lambda (unit loop)
              (or (shape-obstacle unit loop)
                  (and (not (and (strip-loop? unit loop) (strip-end unit loop)))
                       (refuse unit loop 'shape "there is no end to name"))))
  :rewrite with-named-end)
