! Dynamic time warping of a recorded vibration trace against reference traces, with the warping path traced back.
! Tuned: four columns unrolled and jammed with carried scalars, references on threads with private tables.
program timewarp
  implicit none
  integer, parameter :: n = 3600, m = 3200, nref = 38
  real(8), parameter :: penalty = 0.0137d0
  real(8), allocatable :: trace(:), ref(:), d(:,:)
  real(8) :: total, best, area
  integer :: i, j, r
  allocate (trace(n), ref(m), d(0:n,0:m))
  do i = 1, n
    trace(i) = sin(0.02d0*i + 2d-6*i*i) + 0.3d0*cos(0.171d0*i)
  end do
  total = 0
  area = 0
  best = huge(best)
  !$omp parallel do schedule(dynamic) private(ref, d) reduction(+:total, area) reduction(min:best)
  do r = 1, nref
    do j = 1, m
      ref(j) = (0.8d0 + 0.01d0*r)*sin((0.021d0 + 2d-4*r)*j + 2d-6*j*j) + 0.25d0*cos(0.19d0*j + r)
    end do
    call accumulate(ref, d)
    total = total + d(n,m)
    best = min(best, d(n,m))
    area = area + path_mean(d)
  end do
  print '(ES20.12)', total, best, area
contains
  subroutine accumulate(ref, d)
    real(8), intent(in) :: ref(m)
    real(8), intent(out) :: d(0:n,0:m)
    integer :: j
    d(:,0) = 1d30
    d(0,:) = 1d30
    d(0,0) = 0
    do j = 1, m, 4
      call strip(trace, ref(j:j+3), d(:,j-1:j+3))
    end do
  end subroutine accumulate

  subroutine strip(t, y, e)
    real(8), intent(in) :: t(n), y(4)
    real(8), intent(inout) :: e(0:n,0:4)
    real(8) :: p0, p1, p2, p3, p4, q0, q1, q2, q3
    integer :: i
    p0 = e(0,0); p1 = e(0,1); p2 = e(0,2); p3 = e(0,3); p4 = e(0,4)
    do i = 1, n
      q0 = e(i,0)
      q1 = abs(t(i) - y(1)) + min(p0, min(p1, q0) + penalty)
      q2 = abs(t(i) - y(2)) + min(p1, min(p2, q1) + penalty)
      q3 = abs(t(i) - y(3)) + min(p2, min(p3, q2) + penalty)
      p4 = abs(t(i) - y(4)) + min(p3, min(p4, q3) + penalty)
      e(i,1) = q1; e(i,2) = q2; e(i,3) = q3; e(i,4) = p4
      p0 = q0; p1 = q1; p2 = q2; p3 = q3
    end do
  end subroutine strip

  real(8) function path_mean(d)
    real(8), intent(in) :: d(0:n,0:m)
    integer :: i, j, steps
    i = n
    j = m
    steps = 0
    path_mean = 0
    do while (i > 1 .and. j > 1)
      path_mean = path_mean + d(i,j)
      steps = steps + 1
      if (d(i-1,j-1) <= min(d(i-1,j), d(i,j-1)) + penalty) then
        i = i - 1
        j = j - 1
      else if (d(i-1,j) < d(i,j-1)) then
        i = i - 1
      else
        j = j - 1
      end if
    end do
    path_mean = path_mean/steps
  end function path_mean
end program timewarp
