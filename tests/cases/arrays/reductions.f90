! NaNs, infinities, empty arrays, empty masks and huge terms give what the intrinsics give.
module reducing
contains
  subroutine show(x)
    real(8), intent(in) :: x(:)
    real(8) :: most, least, length
    integer :: at, positive
    ! array: threaded
    most = maxval(x)
    ! array: threaded
    least = minval(x, mask=x > 1)
    ! array: threaded
    positive = count(x > 0)
    at = minloc(x, 1)
    ! array: threaded
    length = norm2(x)
    print '(3es12.4,2i3)', most, least, length, at, positive
  end subroutine
  subroutine columns(m)
    real(8), intent(in) :: m(:,:)
    real(8) :: most(size(m,2)), total(size(m,1))
    integer :: at(size(m,2))
    ! array: threaded
    most = maxval(m, dim=1)
    ! array: threaded
    at = maxloc(m, dim=1)
    ! array: threaded
    total = sum(m, 2, m > 0)
    print *, most, at, total
  end subroutine
end module
program reductions
  use reducing
  implicit none
  real(8) :: nan, infinity, m(2,3)
  character(8) :: text = 'NaN Inf'
  read (text, *) nan, infinity
  call show([3d0, -4d0, 0d0])
  call show([nan, 2d0, nan, -1d0])
  call show([nan, nan])
  call show([-infinity, -infinity])
  call show([3d200, 4d200])
  call show([3d-200, 4d-200])
  call show(m(1,3:2))
  m = reshape([nan, 1d0, nan, nan, 2d0, 2d0], [2, 3])
  call columns(m)
  call columns(m(2:1,:))
end program
