;;; The generated routines that keep some pages of a virtual array in memory.

(define +virtual-page+ 4096 "The elements in a page of a virtual array.")
(define +virtual-frames+ 257 "How many of its pages are in memory. A prime keeps columns from colliding.")

(define +paging-routines+ "\
! Written by telaio link: the array @array, kept in a scratch file.
module @prefix_pages
  implicit none
  integer, parameter :: page_size = @page, frames = @frames
  integer(8) :: lower(@rank), upper(@rank)
  integer(8) :: held(frames) = -1, pages_on_file = 0
  logical :: changed(frames) = .false., is_open = .false.
  integer :: file
  @type :: window(page_size, frames)
contains
  subroutine start(bounds)
    integer(8), intent(in) :: bounds(2, @rank)
    if (is_open) close (file)
    open (newunit=file, status='scratch', access='stream', form='unformatted')
    lower = bounds(1, :)
    upper = bounds(2, :)
    held = -1
    changed = .false.
    pages_on_file = 0
    is_open = .true.
  end subroutine start

  ! Bring in the page of an element, and say where in the window it is.
  subroutine locate(subscripts, at, frame)
    integer(8), intent(in) :: subscripts(@rank)
    integer, intent(out) :: at, frame
    integer(8), parameter :: page_bytes = page_size*(storage_size(window)/8)
    integer(8) :: offset, page
    integer :: k
    if (.not. is_open) @opening
    if (any(subscripts < lower .or. subscripts > upper)) &
      error stop 'a subscript of @array is out of bounds'
    offset = 0
    do k = @rank, 1, -1
      offset = offset*(upper(k) - lower(k) + 1) + subscripts(k) - lower(k)
    end do
    page = offset/page_size
    at = int(offset - page*page_size) + 1
    frame = int(mod(page, int(frames, 8))) + 1
    if (held(frame) == page) return
    if (changed(frame)) then
      write (file, pos=held(frame)*page_bytes + 1) window(:, frame)
      pages_on_file = max(pages_on_file, held(frame) + 1)
    end if
    if (page < pages_on_file) then
      read (file, pos=page*page_bytes + 1) window(:, frame)
    else
      window(:, frame) = @zero
    end if
    held(frame) = page
    changed(frame) = .false.
  end subroutine locate
end module @prefix_pages

subroutine @prefix_open(bounds)
  use @prefix_pages, only: start
  implicit none
  integer(8), intent(in) :: bounds(2, @rank)
  call start(bounds)
end subroutine @prefix_open

subroutine @prefix_close
  use @prefix_pages, only: file, is_open
  implicit none
  if (is_open) close (file)
  is_open = .false.
end subroutine @prefix_close

! The lower bound (1), upper bound (2) or extent (3) of a dimension; or 1 if the array is allocated (0).
function @prefix_bound(which, k) result(bound)
  use @prefix_pages, only: start, is_open, lower, upper
  implicit none
  integer(8), intent(in) :: which, k
  integer(8) :: bound, bounds(3)
  bound = merge(1, 0, is_open)
  if (which == 0) return
  if (.not. is_open) @opening
  bounds = [lower(k), upper(k), upper(k) - lower(k) + 1]
  if (bounds(3) <= 0) bounds = [1, 0, 0]
  bound = bounds(which)
end function @prefix_bound

! Copy all of the array to memory, or back from there.
subroutine @prefix_copy(whole, back)
  use @prefix_pages, only: locate, lower, upper, window, changed
  implicit none
  @type :: whole(*)
  logical, intent(in) :: back
  integer(8) :: subscripts(@rank), n
  integer :: at, frame, k
  subscripts = lower
  do n = 1, product(max(upper - lower + 1, 0_8))
    call locate(subscripts, at, frame)
    if (back) window(at, frame) = whole(n)
    if (back) changed(frame) = .true.
    whole(n) = window(at, frame)
    do k = 1, @rank
      subscripts(k) = subscripts(k) + 1
      if (subscripts(k) <= upper(k)) exit
      subscripts(k) = lower(k)
    end do
  end do
end subroutine @prefix_copy

function @prefix_get(@subscripts) result(element)
  use @prefix_pages, only: locate, window
  implicit none
  integer(8), intent(in) :: @subscripts
  @type :: element
  integer :: at, frame
  call locate([@subscripts], at, frame)
  element = window(at, frame)
end function @prefix_get

subroutine @prefix_put(@subscripts, element)
  use @prefix_pages, only: locate, window, changed
  implicit none
  integer(8), intent(in) :: @subscripts
  @type, intent(in) :: element
  integer :: at, frame
  call locate([@subscripts], at, frame)
  window(at, frame) = element
  changed(frame) = .true.
end subroutine @prefix_put
" "The Fortran that pages one array. Each word after an @ is filled in.")

(defun filled-in (template fields)
  "TEMPLATE with the value of each (NAME VALUE) of FIELDS in place of @NAME."
  (fold (lambda (text `(,name ,value)) (join (split text (str "@" name)) (str value))) template fields))

(defun paging-text (prefix variable)
  "The paging routines for VARIABLE, whose names start with PREFIX."
  (filled-in +paging-routines+
             `((prefix ,prefix) (array ,(variable-label variable)) (page ,+virtual-page+) (frames ,+virtual-frames+)
               (rank ,(variable-rank variable)) (type ,(element-type-text variable))
               (zero ,(if (eq? (type-class (variable-type variable)) 'logical) ".false." 0))
               (subscripts ,(join (map (partial str "i") (range 1 (1+ (variable-rank variable)))) ", "))
               (opening ,(opening-text variable)))))

(defun element-type-text (variable)
  "The type of VARIABLE as a declaration spells it."
  (apply format "~a(~a)" (variable-type variable)))

(defun opening-text (variable)
  "The statement that runs when VARIABLE is used and has no file yet."
  (if (variable-bytes variable)
      (format "call start([~a])"
              (join (map (lambda (`(bounds ,lower ,upper)) (format "~a_8, ~a_8" lower upper)) (variable-shape variable))
                    ", &\n      "))
      (format "error stop '~a is not allocated'" (variable-label variable))))

(define +longest-prefix+ 32 "With a longer prefix, a line of the paging routines could pass 132 columns.")

(defun paging-prefix (units owner variable used)
  "How the names that page the VARIABLE of OWNER start. None of them is taken in UNITS, and it is not one of USED."
  (let ((stem (join (take (string-characters (str (unit-name owner) "_" (variable-label variable)))
                          (- +longest-prefix+ 3))
                    ""))
        (taken? (lambda (name) (any (lambda (unit) (name-taken? unit name)) units))))
    (let next ((number 1))
      (let ((prefix (symbol-append stem (if (= number 1) "" number))))
        (if (or (member prefix used)
                (any (compose taken? (partial symbol-append prefix))
                     '("_get" "_put" "_open" "_close" "_bound" "_copy" "_pages" "_element")))
            (next (1+ number))
            prefix)))))
