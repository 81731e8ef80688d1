;;; The machine that the cost model plans for. Costs are in cycles for one iteration.

(defparameter *vector-bytes* 32 "The width of a vector register.

*vector-bytes* => 32")
(defparameter *registers* 16 "The number of vector registers.

*registers* => 16")
(defparameter *l1-bytes* 32768 "The size of a core's first-level data cache.

*l1-bytes* => 32768")
(defparameter *l2-bytes* 1048576 "The size of a core's second-level cache.

*l2-bytes* => 1048576")
(defparameter *l3-bytes* 16777216 "The size of the cache that the cores share.

*l3-bytes* => 16777216")
(defparameter *cores* 4 "The cores that candidates are compared on.

*cores* => 4")
(defparameter *threads* 12 "How many threads a loop should have iterations for. A shorter one shares out badly.

*threads* => 12")

(defun use-machine! (&key vector-bytes registers cores l1-bytes l2-bytes l3-bytes)
  "Plan for a machine with these parameters. Those that are left out stay as they are."
  (set! *vector-bytes* (or vector-bytes *vector-bytes*))
  (set! *registers* (or registers *registers*))
  (set! *cores* (or cores *cores*))
  (set! *threads* (max (or cores 0) *threads*))
  (set! *l1-bytes* (or l1-bytes *l1-bytes*))
  (set! *l2-bytes* (or l2-bytes *l2-bytes*))
  (set! *l3-bytes* (or l3-bytes *l3-bytes*)))

;;; Sizes that follow from the machine, unless they are set.

(defparameter *strip* nil "The iterations in a strip of the vectorized loop, or nil for the cost model's choice.

*strip* => nil")
(defparameter *depth-tile* nil "The size of a tile along the loop that accumulates, or nil.

*depth-tile* => nil")
(defparameter *outer-tile* nil "The size of a tile along the outer jammed loop, or nil.

*outer-tile* => nil")
(defparameter *jam* nil "How many copies of the loop around the innermost are jammed, or nil; 1 for none.

*jam* => nil")
(defparameter *outer-jam* nil "The same for the loop around that.

*outer-jam* => nil")
(defparameter *time-block* nil "The steps in a block of a pipeline, or nil; 0 for no pipeline.

*time-block* => nil")
(defparameter *band-rows* nil "The rows in a band of a pipeline, or nil.

*band-rows* => nil")

(defparameter *element-bytes* 8 "The size of the numbers in the nest that is being planned.")

(defun cache-sizes ()
  "The size of each cache, from the nearest on."
  (list *l1-bytes* *l2-bytes* *l3-bytes*))

(defun vector-width ()
  "How many numbers a vector holds."
  (max 1 (quotient *vector-bytes* *element-bytes*)))

(defparameter *product-tile* nil "Whether the nest that is being planned jams two loops around one light update.")

(defun inner-jam-factor ()
  "How many copies of the loop around the innermost to jam. A product loads and stores its target once for them all."
  (or *jam* (if *product-tile* 6 4)))

(defun outer-jam-factor ()
  "As many copies as leave a register for each of their coefficients and for each loaded vector. A product gains by one
more, even if its coefficients are then loaded again."
  (or *outer-jam* (if *product-tile* 4 (max 2 (min 4 (1- (quotient *registers* (inner-jam-factor))))))))

(defun blocked-strip ()
  "The strips that a jammed loop touches, about eight or for a product ten, fill up to half of the first-level cache."
  (or *strip* (quotient *l1-bytes* (* 2 (if *product-tile* 16 8) *element-bytes*))))

(defun strips-within (share factor)
  "The multiple of FACTOR strips that fills one part in SHARE of the second-level cache."
  (* factor (max 1 (quotient *l2-bytes* (* share *element-bytes* (blocked-strip) factor)))))

(defun depth-tile ()
  "So many strips fill an eighth of the second-level cache."
  (or *depth-tile* (strips-within 8 (inner-jam-factor))))

(defun outer-tile (triangular?)
  "So many strips fill a tenth of it. The tiles of a TRIANGULAR? nest are uneven, and smaller ones share out better."
  (or *outer-tile* (strips-within (if triangular? 20 10) (outer-jam-factor))))

(defun panel-width ()
  "The steps in a block of a factorization: a multiple of both factors of a product's jam. A longer block would leave
more of the work to its panel, which runs on one thread."
  (or *depth-tile* 48))

(defun with-panel-tiles (work)
  "Call WORK with the tiles for the update after a panel. That is so shallow that long strips of it fit in half of the
second-level cache, and the start of each vector loop is what costs."
  (parameterize ((*strip* (or *strip* (* 64 (max 2 (quotient *l2-bytes* (* 2 8 64 (panel-width)))))))
                 (*depth-tile* (panel-width))
                 (*outer-tile* (or *outer-tile* (panel-width))))
    (work)))
