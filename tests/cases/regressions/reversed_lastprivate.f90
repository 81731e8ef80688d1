module m
contains
subroutine s(h,a)
integer h(:,:),a(:)
do i=1,size(a)
h=i
h(1,2)=2
a(i)=sum(h)
end do
end subroutine
end module
program p
use m
integer h(10,10),a(60)
h=0
call s(h(1:4,1:4),a)
print *,sum(h),sum(a)
h=0
call s(h(10:1:-2,:),a)
print *,sum(h),sum(a)
end
