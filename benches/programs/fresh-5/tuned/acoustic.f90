! Sound from a pulse in a layered 3-D medium: fourth-order differences in space, leapfrog in time.
module waves
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: w0 = -7.5_dp, w1 = 4/3.0_dp, w2 = -1/12.0_dp
contains
  ! Overwrites the older time level with the next one.
  subroutine leap(ld, nx, ny, nz, j1, j2, k, c2, p, old)
    integer, value :: ld, nx, ny, nz, j1, j2, k
    real(dp), intent(in) :: c2(ld,ny,nz), p(ld,ny,nz)
    real(dp), intent(inout) :: old(ld,ny,nz)
    real(dp) :: lap
    integer :: i, j
    do j = j1, j2
      !$omp simd private(lap)
      do i = 3, nx - 2
        lap = w0*p(i,j,k) &
            + w1*(p(i-1,j,k) + p(i+1,j,k) + p(i,j-1,k) + p(i,j+1,k) + p(i,j,k-1) + p(i,j,k+1)) &
            + w2*(p(i-2,j,k) + p(i+2,j,k) + p(i,j-2,k) + p(i,j+2,k) + p(i,j,k-2) + p(i,j,k+2))
        old(i,j,k) = 2*p(i,j,k) - old(i,j,k) + c2(i,j,k)*lap
      end do
    end do
  end subroutine leap

  subroutine propagate(nx, npair, c2, p, q)
    integer, intent(in) :: nx, npair
    real(dp), intent(in), contiguous :: c2(:,:,:)
    real(dp), intent(inout), contiguous :: p(:,:,:), q(:,:,:)
    call skewed(size(p, 1), nx, size(p, 2), size(p, 3), 2*npair, c2, p, q)
  end subroutine propagate

  ! Blocks of nt steps, skewed in j and k, follow one another through the grid in a pipeline.
  subroutine skewed(ld, nx, ny, nz, nstep, c2, p, q)
    integer, intent(in) :: ld, nx, ny, nz, nstep
    real(dp), intent(in) :: c2(ld,ny,nz)
    real(dp), intent(inout) :: p(ld,ny,nz), q(ld,ny,nz)
    integer, parameter :: nt = 8, jb = 16
    integer :: b, jt, kk, s, k, j1, j2
    !$omp parallel do ordered(2) schedule(static,1) private(k, j1, j2)
    do b = 0, (nstep - 1)/nt
      do jt = 0, (ny - 5 + 2*(nt - 1))/jb
        !$omp ordered depend(sink:b-1,jt) depend(sink:b-1,jt+1)
        do kk = 3, nz - 2 + 2*(nt - 1)
          do s = 0, min(nt, nstep - b*nt) - 1
            k = kk - 2*s
            if (k < 3 .or. k > nz - 2) cycle
            j1 = max(3, 3 + jt*jb - 2*s)
            j2 = min(ny - 2, 2 + (jt + 1)*jb - 2*s)
            if (mod(s, 2) == 0) then
              call leap(ld, nx, ny, nz, j1, j2, k, c2, p, q)
            else
              call leap(ld, nx, ny, nz, j1, j2, k, c2, q, p)
            end if
          end do
        end do
        !$omp ordered depend(source)
      end do
    end do
  end subroutine skewed
end module waves

program pulse
  use waves
  implicit none
  integer, parameter :: nx = 116, ny = 100, nz = 108, npair = 78
  integer, parameter :: ld = (nx + 7)/8*8, len = ld*ny*nz + 168
  real(dp), allocatable, target :: store(:)
  real(dp), pointer, contiguous :: c2(:,:,:), p(:,:,:), q(:,:,:)
  integer :: i, j, k, o
  ! Rows are padded with zeros so that their first inner point starts a cache line.
  allocate (store(0:3*len+16))
  o = modulo(-loc(store)/8, 8_8) + 6
  c2(1:ld,1:ny,1:nz) => store(o:)
  p(1:ld,1:ny,1:nz) => store(o+len:)
  q(1:ld,1:ny,1:nz) => store(o+2*len:)
  !$omp parallel do
  do k = 1, nz
    do j = 1, ny
      c2(nx+1:,j,k) = 0
      p(nx+1:,j,k) = 0
      q(nx+1:,j,k) = 0
      do i = 1, nx
        c2(i,j,k) = 0.08_dp + 0.02_dp*mod((k + i/8)/15, 5)
        p(i,j,k) = 1/(1 + ((i - 50)**2 + (j - 45)**2 + (k - 40)**2)/30.0_dp)**2
        q(i,j,k) = p(i,j,k)
      end do
    end do
  end do
  call propagate(nx, npair, c2, p, q)
  print '(ES20.12)', sum(p**2), sum(c2*q**2)
end program pulse
